<?xml version="1.0" encoding="UTF-8"?>
<page>
  <title>How it works</title>
  <summary>For each address, the sitemap names a pipeline: generate, transform, serialize.</summary>
  <section>
    <title>This page's pipeline</title>
    <ol>
      <li><b>Generate</b> reads <code>pages/about.xml</code>.</li>
      <li><b>Transform</b> applies <code>style/page.xsl</code> to it.</li>
      <li><b>Serialize</b> writes the result as HTML.</li>
    </ol>
    <p>You will find them in <code>sitemap.xmap</code>. The result is kept until one of those files changes.</p>
  </section>
  <section>
    <title>Ask Imago</title>
    <p>In the site's folder, these show how a page is made, look for mistakes and write a static copy.</p>
    <pre>imago explain /about.html
imago check
imago build --out ../public</pre>
    <p><a href="index.html">Back to the first page</a></p>
  </section>
</page>
