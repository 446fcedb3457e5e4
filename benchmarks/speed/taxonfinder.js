// node taxonfinder.js PACKAGE FILE...: what TaxonFinder takes for the files, once it is loaded.
const { readFileSync } = require("fs");

const [location, ...paths] = process.argv.slice(2);
const { findNamesAndOffsets } = require(location);
const texts = paths.map((path) => readFileSync(path, "utf8"));

const [before, start] = [process.cpuUsage(), performance.now()];
texts.forEach((text) => findNamesAndOffsets(text));
const { user, system } = process.cpuUsage(before);
console.log(JSON.stringify({ wall: (performance.now() - start) / 1e3, cpu: (user + system) / 1e6 }));
