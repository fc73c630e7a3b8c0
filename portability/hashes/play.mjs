// `emberlane-hashes play` for its wasm build: node play.mjs MODULE IN OUT
import { readFileSync, writeFileSync } from "node:fs";

const [module, input, output] = process.argv.slice(2);
const bundle = readFileSync(input);
const { instance } = await WebAssembly.instantiate(readFileSync(module), {
    host: {
        read_bundle: (/** @type {number} */ into) => memory(into, bundle.length).set(bundle),
        write: (/** @type {number} */ stream, /** @type {number} */ bytes, /** @type {number} */ length) =>
            writeFileSync(stream === 0 ? output : stream, memory(bytes, length)),
    },
});
instance.exports.play(bundle.length);

/** @type {(start: number, length: number) => Uint8Array} */
function memory(start, length) {
    return new Uint8Array(instance.exports.memory.buffer, start >>> 0, length);
}
