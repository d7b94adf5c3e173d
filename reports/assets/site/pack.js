// Several files as one .tar.gz, made in the browser.
"use strict";

const TAR_BLOCK = 512;
const MOST_FILES = 5000;
// Often large. The server leaves out these and more.
const UNWANTED = /(^|\/)(\.git|node_modules|__pycache__|\.venv|arena-data)(\/|$)/;
const utf8 = (text) => new TextEncoder().encode(text);

function tarMember(name, kind, content) {
  const header = new Uint8Array(TAR_BLOCK);
  const put = (at, text) => header.set(utf8(text).subarray(0, 100), at);
  put(0, name);
  put(100, "0000644");
  put(124, content.size.toString(8).padStart(11, "0"));
  put(148, " ".repeat(8));
  put(156, kind);
  put(257, "ustar  ");
  put(148, `${header.reduce((sum, byte) => sum + byte).toString(8).padStart(6, "0")}\0`);
  return [header, content, new Uint8Array((TAR_BLOCK - (content.size % TAR_BLOCK)) % TAR_BLOCK)];
}

/** From a list of [path, File]. GNU's "L" member carries a path of any length. */
async function pack(files) {
  const parts = files.flatMap(([path, file]) => [
    ...tarMember("././@LongLink", "L", new Blob([`${path}\0`])),
    ...tarMember(path, "0", file),
  ]);
  const tar = new Blob([...parts, new Uint8Array(2 * TAR_BLOCK)]);
  return new Response(tar.stream().pipeThrough(new CompressionStream("gzip"))).blob();
}

/** Without what tools leave in a project. */
function wanted(files) {
  const built = files.filter(([path]) => /(^|\/)(Cargo\.toml|pom\.xml)$/.test(path)).map(([path]) => path.replace(/[^/]+$/, "target/"));
  return files.filter(([path]) => !UNWANTED.test(path) && !built.some((folder) => path.startsWith(folder)));
}

/** Each [path, File] in something that was dropped. */
async function filesIn(entry) {
  const path = entry.fullPath.slice(1);
  if (UNWANTED.test(path)) return [];
  if (entry.isFile) return [[path, await new Promise((resolve, reject) => entry.file(resolve, reject))]];
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return files;
    files.push(...(await Promise.all(some.map(filesIn))).flat());
  }
}
