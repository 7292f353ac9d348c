<?xml version="1.0"?>
<!-- A page says what it was made from, in marks of the form [name=value]. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:import href="imported.xsl"/>
  <xsl:param name="token"/>
  <xsl:param name="sitemap"/>
  <xsl:template match="/">
    <html>
      <body>
        <xsl:value-of select="concat('[sitemap=', $sitemap, ']')"/>
        <xsl:call-template name="stylesheet"/>
        <xsl:apply-templates/>
        <xsl:value-of select="concat('[token=', $token, ']')"/>
      </body>
    </html>
  </xsl:template>
  <xsl:template match="p"><p><xsl:apply-templates/></p></xsl:template>
  <xsl:template match="hit"><xsl:apply-templates select="content"/></xsl:template>
  <xsl:template match="include"><xsl:apply-templates select="document(string(@href))/*"/></xsl:template>
  <xsl:template match="stop"><xsl:message terminate="yes">This page is meant to fail.</xsl:message></xsl:template>
</xsl:stylesheet>
