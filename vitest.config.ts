import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Tests start threads and servers, and share the machine with each other.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Render threads load the built files, so the package under test is loaded by Node too.
    server: { deps: { external: [/\/dist\//] } },
  },
});
