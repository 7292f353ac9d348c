/** Code for another thread or process: it runs statements on a connection of its own. */
export function scriptRunning(driver: "Sqlite" | "Postgres", source: object, statements: string[]) {
  const module = new URL(`../../../dist/components/sql/${driver.toLowerCase()}/connection.js`, import.meta.url);
  return `import(${JSON.stringify(module)}).then(async ({ ${driver}Connection }) => {
    const connection = new ${driver}Connection(${JSON.stringify(source)});
    for (const sql of ${JSON.stringify(statements)}) {
      await connection.execute({ sql, parameters: [] });
    }
  })`;
}
