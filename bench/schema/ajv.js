// Ajv, for bench/schema/main.c. usage: node ajv.js SCHEMA INSTANCES
// Answers each line of standard input with one number:
//   "validate" or "text"   the seconds for one pass over the instances, parsed already or from text
//   "=" and a JSON text    1 if it is valid, else 0
const fs = require("fs");

const schema = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
const Ajv = require(/draft-07/.test(schema.$schema) ? "ajv" : "ajv/dist/2020");
const options = { strict: false, validateFormats: false, meta: false, validateSchema: false };
let validate;
try {
  validate = new Ajv(options).compile(schema);
} catch {
  // Under the flag u, JavaScript refuses a pattern with an escape such as \&.
  validate = new Ajv({ ...options, unicodeRegExp: false }).compile(schema);
}
const texts = fs.readFileSync(process.argv[3], "utf8").split("\n").filter((line) => line.trim());
const values = texts.map((text) => JSON.parse(text));

let invalid = 0;
const passes = {
  validate() {
    for (const value of values) invalid += !validate(value);
  },
  text() {
    for (const text of texts) invalid += !validate(JSON.parse(text));
  },
};

function time(pass) {
  const start = process.hrtime.bigint();
  pass();
  return Number(process.hrtime.bigint() - start) / 1e9;
}

// Of three passes, or of those in a millisecond, so that the other side's turn does not count.
function shortest(pass) {
  const times = [];
  for (let spent = 0; times.length < 3 || spent < 1e-3; spent += times.at(-1)) times.push(time(pass));
  return Math.min(...times);
}

// Before its first timed pass the JIT gets 300 others, or half a second of them.
let warm = false;
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  if (line[0] === "=") return console.log(Number(validate(JSON.parse(line.slice(1)))));
  for (let i = 0, spent = 0; !warm && i < 300 && spent < 0.5; i++) spent += time(passes.validate);
  warm = true;
  console.log(shortest(passes[line]));
});
