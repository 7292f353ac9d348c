<?xml version="1.0" encoding="UTF-8"?>
<document>
  <header>
    <title>Your first site</title>
    <abstract>A site is a folder with a sitemap in it. Make a folder named <code>hello</code> and save these three
      files there.</abstract>
  </header>
  <body>
    <section title="The content">
      <p>Use whatever elements suit what you have to say.</p>
      <source title="greeting.xml"><![CDATA[
<greeting>Hello, world</greeting>
]]></source>
    </section>

    <section title="The look">
      <p>A stylesheet turns your elements into HTML. Imago compiles it when a request first needs it.</p>
      <source title="page.xsl"><![CDATA[
<xsl:stylesheet version="1.0"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="greeting">
    <html>
      <body><h1><xsl:value-of select="."/></h1></body>
    </html>
  </xsl:template>
</xsl:stylesheet>
]]></source>
    </section>

    <section title="The sitemap">
      <p>The sitemap joins the two. What <code>*</code> matches in the URL becomes <code>{1}</code>.</p>
      <source title="sitemap.xmap"><![CDATA[
<map:sitemap xmlns:map="http://apache.org/cocoon/sitemap/1.0">
  <map:pipelines>
    <map:pipeline>
      <map:match pattern="*.html">
        <map:generate src="{1}.xml"/>
        <map:transform src="page.xsl"/>
        <map:serialize type="html"/>
      </map:match>
    </map:pipeline>
  </map:pipelines>
</map:sitemap>
]]></source>
    </section>

    <section title="Run it">
      <source>imago serve hello --port 8889</source>
      <p>Open <code>http://localhost:8889/greeting.html</code>. Edit any of the three files and reload: the change is
        there, with no restart. To get one page without a server:</p>
      <source>imago render greeting.html --site hello</source>
      <note>In a clone of the project, write <code>node dist/cli.js</code> for <code>imago</code>.
        <a href="docs/commands.html">Commands</a> lists the options.</note>
    </section>
  </body>
</document>
