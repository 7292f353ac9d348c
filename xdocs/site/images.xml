<?xml version="1.0" encoding="UTF-8"?>
<document>
  <header>
    <title>Images from text</title>
    <abstract>The picture above is in no file. SVG is XML, so a stylesheet draws it from this page's title, and a
      serializer turns it into a PNG.</abstract>
  </header>
  <body>
    <section title="Headers">
      <steps>
        <step title="generate">The page's own document.</step>
        <step title="transform">Its title, drawn as SVG.</step>
        <step title="serialize">The drawing, as a PNG.</step>
      </steps>
      <source title="sitemaps/documentation.xmap"><![CDATA[
<map:match pattern="headers/**.png">
  <map:generate src="cocoon:/source-{1}.xml"/>
  <map:transform src="context://stylesheets/header2svg.xsl"/>
  <map:serialize type="svg2png"/>
</map:match>
]]></source>
      <p>The title's letters also choose the butterfly's colours and tilt. Change the title in
        <code>xdocs/site/images.xml</code> and reload to see it drawn anew.</p>
    </section>

    <section title="Menu labels">
      <p>The label of each book in the menu is made in the same way, by <code>label2svg.xsl</code>. Here is
        <a href="../labels/site/book.png">this book's</a>.</p>
      <note>Text is drawn with the server's fonts. See <a href="../docs/serializers.html">Serializers</a>.</note>
    </section>
  </body>
</document>
