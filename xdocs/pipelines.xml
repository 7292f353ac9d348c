<?xml version="1.0" encoding="UTF-8"?>
<document>
  <header>
    <title>Joining pipelines</title>
    <abstract>One pipeline can read another as it would a file. So a large site is made of small parts, and you can
      look at each on its own.</abstract>
  </header>
  <body>
    <section title="Sources">
      <p>A <code>src</code> names a file or a pipeline.</p>
      <table>
        <thead><tr><th>Source</th><th>Names</th></tr></thead>
        <tbody>
          <tr><td><code>news.xml</code></td><td>A file beside the sitemap</td></tr>
          <tr><td><code>context://news.xml</code></td><td>A file at the top of the site</td></tr>
          <tr><td><code>cocoon:/news</code></td><td>A pipeline of this sitemap</td></tr>
          <tr><td><code>cocoon://news</code></td><td>A pipeline, from the root sitemap</td></tr>
        </tbody>
      </table>
    </section>

    <section title="Aggregate">
      <p><code>map:aggregate</code> puts several sources under one element, for a stylesheet to lay out.</p>
      <source><![CDATA[
<map:match pattern="front.html">
  <map:aggregate element="page">
    <map:part src="menu.xml"/>
    <map:part src="cocoon:/news"/>
  </map:aggregate>
  <map:transform src="layout.xsl"/>
  <map:serialize type="html"/>
</map:match>
]]></source>
      <note>To keep a part from visitors, put it in a <code>map:pipeline</code> with
        <code>internal-only="true"</code>.</note>
    </section>

    <section title="Mount">
      <p><code>map:mount</code> hands some URLs to another sitemap, which inherits this one's components.</p>
      <source><![CDATA[
<map:match pattern="archive/**">
  <map:mount uri-prefix="archive" src="archive/sitemap.xmap"/>
</map:match>
]]></source>
      <p>The <a href="docs/sitemap.html">sitemap reference</a> has the whole language.</p>
    </section>
  </body>
</document>
