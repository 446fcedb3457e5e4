# From the repository's root: docker build -f docker/Dockerfile -t kgbot .
FROM python:3.11-slim-bookworm AS wheel
WORKDIR /src
COPY . .
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel .

FROM python:3.11-slim-bookworm
# Debian keeps only the latest build of a package, so a pinned version would stop installing.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-deu tesseract-ocr-eng \
    && rm -rf /var/lib/apt/lists/*
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir "$(echo /wheel/kgbot-*.whl)[ocr]"
RUN useradd --create-home --uid 1000 kgbot && install --directory --owner kgbot /data
USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/sparql?query=ASK%7B%7D')"]
ENTRYPOINT ["kgbot"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
