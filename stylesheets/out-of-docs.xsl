<?xml version="1.0" encoding="UTF-8"?>
<!-- Keeps the links of a page of docs/ working when it is shown at the top of the site. -->
<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="node() | @*">
    <xsl:copy><xsl:apply-templates select="node() | @*"/></xsl:copy>
  </xsl:template>

  <xsl:template match="@href[matches(., '^[^/:#]+\.md')]">
    <xsl:attribute name="href" select="concat('docs/', .)"/>
  </xsl:template>
</xsl:stylesheet>
