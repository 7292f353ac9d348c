<?xml version="1.0" encoding="UTF-8"?>
<document>
  <header>
    <title>How a page is made</title>
    <abstract>This site is an ordinary Imago site. Each page is a menu and a body, and each of those has a URL of its
      own.</abstract>
  </header>
  <body>
    <section title="The parts">
      <p>These are the parts of the welcome page, as XML.</p>
      <cards>
        <card title="The document" href="../source-index.xml">As it is written in <code>xdocs/index.xml</code>.</card>
        <card title="The body" href="../body-index.xml">The document, after <code>document2html.xsl</code>.</card>
        <card title="The menu" href="../book-index.xml">The book, after <code>book2menu.xsl</code>.</card>
        <card title="The page" href="../index.html">Menu and body, after <code>site2xhtml.xsl</code>.</card>
      </cards>
      <source title="sitemaps/documentation.xmap"><![CDATA[
<map:match pattern="*.html">
  <map:aggregate element="site">
    <map:part src="cocoon:/book-{1}.xml"/>
    <map:part src="cocoon:/body-{1}.xml"/>
  </map:aggregate>
  <map:transform src="context://stylesheets/site2xhtml.xsl">
    <map:parameter name="page" value="{1}"/>
  </map:transform>
  <map:serialize type="page"/>
</map:match>
]]></source>
    </section>

    <section title="Books">
      <p>A book lists the pages of one folder, and the books inside it. This page is in a nested book.</p>
      <source title="xdocs/site/book.xml"><![CDATA[
<book title="Behind this site">
  <menu-item label="How a page is made" href="index.html"/>
  <menu-item label="Images from text" href="images.html"/>
</book>
]]></source>
      <p>The reference is a nested book too. Its pages are Markdown files, which the <code>markdown</code> generator
        turns into XML. <a href="../docs/bundled-site.html">The bundled site</a> says how to add a page.</p>
    </section>
  </body>
</document>
