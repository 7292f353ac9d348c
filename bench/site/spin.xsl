<?xml version="1.0"?>
<!-- Each level doubles the work, yet the stack and the result stay small: only the deadline ends a deep run. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:param name="depth"/>
  <xsl:template match="/">
    <finished>
      <xsl:call-template name="spin"><xsl:with-param name="left" select="number($depth)"/></xsl:call-template>
    </finished>
  </xsl:template>
  <xsl:template name="spin">
    <xsl:param name="left"/>
    <xsl:if test="$left > 0">
      <xsl:call-template name="spin"><xsl:with-param name="left" select="$left - 1"/></xsl:call-template>
      <xsl:call-template name="spin"><xsl:with-param name="left" select="$left - 1"/></xsl:call-template>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
