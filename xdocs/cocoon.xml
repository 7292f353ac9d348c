<?xml version="1.0" encoding="UTF-8"?>
<document>
  <header>
    <title>Bring a Cocoon site</title>
    <abstract>Imago knows Cocoon's stock components by their names and their Java classes, so start with your site as
      it is.</abstract>
  </header>
  <body>
    <section title="Serve the folder">
      <p>Name the folder that holds <code>sitemap.xmap</code>. If its links expect the servlet's path, give that
        too.</p>
      <source>imago check path/to/site
imago serve path/to/site --base-path /cocoon</source>
      <p>Imago reads a <code>cocoon.xconf</code> there or in <code>WEB-INF</code>. What it stores goes in
        <code>.imago</code>, or in the folder that <code>--state</code> names.</p>
    </section>

    <section title="What to check">
      <table>
        <thead><tr><th>If the site has</th><th>Then</th></tr></thead>
        <tbody>
          <tr>
            <td>Java classes of its own</td>
            <td>Only the requests that reach them fail. <a href="docs/components.html">Components</a> lists what is
              built in, and you can <a href="docs/library.html#your-own-components">write others in JavaScript</a>.</td>
          </tr>
          <tr>
            <td>An HSQLDB or ODBC data source</td>
            <td>Move the data to <a href="docs/sql.html">SQLite, PostgreSQL or MariaDB</a>.</td>
          </tr>
          <tr>
            <td>Files outside its folder</td>
            <td>Name them with <code>--allow-path</code>.</td>
          </tr>
        </tbody>
      </table>
    </section>

    <section title="What differs">
      <p><a href="docs/moving.html">Moving from Cocoon</a> states each difference.</p>
    </section>

    <section title="When a page fails">
      <p>The visitor gets a 404 or a 500, never half a page. The log names the file, the line and the sitemap step,
        with a code that <a href="docs/errors.html">Errors</a> explains. Mend the file and reload.</p>
    </section>
  </body>
</document>
