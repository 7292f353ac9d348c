// Makes dist/ from src/, in any state of a clone. npm runs it as `prepare`, and before `start` and `test`.
import { execSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

const STANDARD_ERROR = 2;

function run(command) {
  try {
    // Standard output belongs to the command that called, such as npm pack, which prints the tarball's name there.
    execSync(command, { stdio: ["ignore", STANDARD_ERROR, STANDARD_ERROR] });
  } catch ({ status }) {
    process.exit(status || 1);
  }
}

async function compile() {
  run("tsc");
  // What an earlier build left, and has no source.
  for (const name of readdirSync("dist", { recursive: true })) {
    const source = join("src", name.replace(/\.(?:d\.ts|js)$/, ".ts"));
    if (!existsSync(source)) rmSync(join("dist", name), { recursive: true, force: true });
  }
  // Imported here, as it needs the devDependencies.
  await (await import("./bundle.js")).bundle();
  chmodSync("dist/cli.js", 0o755);
}

function refuse(message) {
  console.error(message);
  process.exitCode = 1;
}

const { npm_command, npm_config_global, npm_config_install_links, _PACOTE_NO_PREPARE_: fromGit } = process.env;
const isInstalled = existsSync("node_modules/.package-lock.json");

if (fromGit && npm_config_global && !npm_config_install_links) {
  // npm has put a link to its temporary clone in the place where it is unpacking the dependencies.
  refuse("npm cannot install Imago globally from Git this way. Add --install-links to the command.");
} else if (isInstalled && existsSync("node_modules/typescript")) {
  await compile();
} else if (isInstalled && ["ci", "install"].includes(npm_command) && !npm_config_global) {
  // The devDependencies were left out on purpose.
  if (!existsSync("dist/cli.js")) refuse("Imago is not built yet. Run: npm ci --include=dev && npm prune --omit=dev");
} else {
  // This runs `prepare`, and so compiles. npm would hand on the flags of the command that called.
  run("npm ci --include=dev --no-global --no-dry-run --prefix .");
}
