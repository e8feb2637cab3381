// Usage: node wasi.mjs PROGRAM ARGUMENT...
// Runs a WASI program, which may read the working folder and $JTAPE_DATA.
import fs from 'node:fs';
import v8 from 'node:v8';
import {WASI} from 'node:wasi';

// With these calls, node 20 aborts in a program that has much memory.
v8.setFlagsFromString('--no-turbo-fast-api-calls');

const folders = ['.', process.env.JTAPE_DATA].filter(folder => folder && fs.existsSync(folder));
const wasi = new WASI({
    version: 'preview1',
    args: process.argv.slice(2),
    env: process.env,
    preopens: Object.fromEntries(folders.map(folder => [folder, folder])),
    returnOnExit: false,
});
const module = new WebAssembly.Module(fs.readFileSync(process.argv[2]));
wasi.start(new WebAssembly.Instance(module, {wasi_snapshot_preview1: wasi.wasiImport}));
