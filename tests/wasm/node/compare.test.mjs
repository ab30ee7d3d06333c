// Holds the interpreter to Node's WebAssembly, on generated modules.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import test from "node:test";

import { encode, generate, random } from "./generate.mjs";

const { Instance, Module, RuntimeError, validate } = globalThis.WebAssembly;
const SEEDS = Array.from({ length: Number(process.env.BITSTEP_WASM_SEEDS ?? 200) }, (_, i) => i);
const ARGUMENTS = [0n, 3n, 2n ** 31n, 2n ** 64n - 1n];

function interpret(modules, values) {
  const lines = modules.map((bytes) => [Buffer.from(bytes).toString("hex"), ...values].join(" "));
  const options = { input: lines.join("\n"), encoding: "utf8", maxBuffer: 2 ** 28 };
  return execFileSync(process.env.BITSTEP_WASM_DRIVER, options).split("\n");
}

function resultsOf(run, argument) {
  try {
    const [narrow, wide] = run(Number(BigInt.asIntN(32, argument)), argument);
    return `${narrow >>> 0} ${BigInt.asUintN(64, wide)}`;
  } catch (error) {
    if (error instanceof RuntimeError) return "trap";
    throw error;
  }
}

// Each call here has a new instance, where the driver resets one.
function runInNode(module, argument) {
  const { run, fuel, memory } = new Instance(module, { host: { negate: (x) => -x } }).exports;
  const results = resultsOf(run, argument);
  const hash = new Uint8Array(memory.buffer, 0, 512).reduce((sum, byte) => (sum * 31 + byte) >>> 0, 0);
  return `${results} fuel ${fuel.value} memory ${hash};`;
}

test("results, traps, memory and fuel are those of Node", () => {
  const programs = SEEDS.map(generate);
  const answers = interpret(programs.map((bodies) => encode(bodies, false)), ARGUMENTS);
  for (const seed of SEEDS) {
    const module = new Module(encode(programs[seed], true));
    const expected = ARGUMENTS.map((argument) => runInNode(module, argument)).join("");
    assert.equal(answers[seed], expected, `seed ${seed}`);
  }
  const trapping = answers.filter((answer) => answer.includes("trap")).length;
  assert.ok(trapping > 0 && trapping < SEEDS.length * 0.8, `${trapping} modules trap`);
});

test("a module with one instruction replaced is valid just when Node says so", () => {
  const modules = SEEDS.map((seed) => {
    const bodies = generate(seed);
    const below = random(-seed);
    const body = bodies[below(bodies.length)];
    body[below(body.length)] = body[below(body.length)];
    return encode(bodies, false);
  });
  const answers = interpret(modules, []);
  for (const seed of SEEDS) {
    assert.equal(answers[seed] === "", validate(modules[seed]), `seed ${seed}: ${answers[seed]}`);
  }
  assert.equal(new Set(modules.map((bytes) => validate(bytes))).size, 2);
});
