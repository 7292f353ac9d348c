<!-- Writes a page of DocBook XSL for today's browsers: in UTF-8, in standards mode, and at the screen's width. -->
<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" version="5" encoding="UTF-8" indent="no" doctype-system="about:legacy-compat"/>

  <xsl:template match="html">
    <xsl:copy>
      <xsl:copy-of select="@*"/>
      <head>
        <meta name="viewport" content="width=device-width, initial-scale=1"/>
        <xsl:copy-of select="head/node()"/>
      </head>
      <xsl:copy-of select="* except head"/>
    </xsl:copy>
  </xsl:template>
</xsl:stylesheet>
