<?xml version="1.0" encoding="UTF-8"?>
<page>
  <title>Your site is running</title>
  <summary>This page is a file of XML. A stylesheet turned it into HTML on its way to you.</summary>
  <section>
    <title>Change it</title>
    <p>Open <code>pages/index.xml</code>, rewrite this sentence and save the file. There is nothing to build or restart.</p>
  </section>
  <section>
    <title>Add a page</title>
    <p>
      Copy that file to <code>pages/news.xml</code>, and it appears at <code>/news.html</code>. The menu is in
      <code>style/page.xsl</code>.
    </p>
  </section>
  <section>
    <title>Look inside</title>
    <p>Three steps make every page here. <a href="about.html">See how they work</a>.</p>
  </section>
</page>
