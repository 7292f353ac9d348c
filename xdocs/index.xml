<?xml version="1.0" encoding="UTF-8"?>
<document>
  <header>
    <title>Welcome to Imago</title>
    <abstract>Imago publishes XML through pipelines. It reads the sitemaps of Apache Cocoon, and runs them on
      Node.js with one command. It made the page that you are reading.</abstract>
  </header>
  <body>
    <source title="Serve a folder that holds a sitemap">imago serve path/to/site</source>

    <section title="One request, one pipeline">
      <steps>
        <step title="match">The sitemap picks a pipeline by the URL.</step>
        <step title="generate">A file or another pipeline gives XML.</step>
        <step title="transform">XSLT and SQL reshape and fill it.</step>
        <step title="serialize">It leaves as HTML, XML, text or an image.</step>
      </steps>
      <source title="sitemap.xmap"><![CDATA[
<map:match pattern="*.html">
  <map:generate src="{1}.xml"/>
  <map:transform src="page.xsl"/>
  <map:serialize type="html"/>
</map:match>
]]></source>
    </section>

    <section title="Where to go next">
      <cards>
        <card title="Your first site" href="first-site.html">From an empty folder to a working site.</card>
        <card title="Bring a Cocoon site" href="cocoon.html">Point Imago at the folder that you already have.</card>
        <card title="A page from SQL" href="sqldocument">A live query, as an HTML table and as XML.</card>
        <card title="Reference" href="docs/README.html">Commands, the sitemap, components and errors.</card>
      </cards>
    </section>
  </body>
</document>
