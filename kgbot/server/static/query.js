// The link to share is also copied, where the browser allows that.

document.getElementById("share")?.addEventListener("click", async (event) => {
  if (!navigator.clipboard) return;
  event.preventDefault();
  await navigator.clipboard.writeText(event.target.href);
  event.target.textContent = "Link copied";
});
