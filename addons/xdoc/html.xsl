<?xml version="1.0" encoding="UTF-8"?>
<!-- Makes a page, with its styles inside, of what article.xsl gives. -->
<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" version="5.0" encoding="UTF-8" doctype-system="about:legacy-compat" indent="no"/>
  <xsl:param name="toc"/>

  <xsl:template match="/">
    <html>
      <xsl:for-each select="article/@xml:lang">
        <xsl:attribute name="lang" select="."/>
      </xsl:for-each>
      <head>
        <meta name="viewport" content="width=device-width"/>
        <title><xsl:value-of select="article/h1"/></title>
        <style><xsl:value-of select="unparsed-text('xdoc.css')"/></style>
      </head>
      <body><xsl:apply-templates/></body>
    </html>
  </xsl:template>

  <xsl:template match="*">
    <xsl:copy>
      <xsl:copy-of select="@* except @xml:lang"/>
      <xsl:apply-templates/>
    </xsl:copy>
  </xsl:template>

  <xsl:template match="article/section[1][$toc = 'yes']">
    <nav><xsl:apply-templates select=".." mode="toc"/></nav>
    <xsl:next-match/>
  </xsl:template>

  <xsl:template match="*" mode="toc">
    <ul>
      <xsl:for-each select="section">
        <li>
          <a href="#{@id}"><xsl:value-of select="*[1]"/></a>
          <xsl:apply-templates select=".[section]" mode="toc"/>
        </li>
      </xsl:for-each>
    </ul>
  </xsl:template>
</xsl:stylesheet>
