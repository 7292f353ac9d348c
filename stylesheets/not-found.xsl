<?xml version="1.0" encoding="UTF-8"?>
<!-- Joins a menu with the body of the page that stands in for a missing one. -->
<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/">
    <site>
      <xsl:copy-of select="*"/>
      <article xmlns="http://www.w3.org/1999/xhtml">
        <h1>Page not found</h1>
        <p>The manual has no page at this address. Choose one from the menu, or search for it above.</p>
      </article>
    </site>
  </xsl:template>
</xsl:stylesheet>
