<!-- Keeps on the paper what the FO of DocBook XSL lets run off it: long lines of code, and large images. -->
<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:fo="http://www.w3.org/1999/XSL/Format">
  <xsl:template match="@* | node()">
    <xsl:copy><xsl:apply-templates select="@* | node()"/></xsl:copy>
  </xsl:template>

  <xsl:template match="fo:block[@wrap-option = 'no-wrap' and @linefeed-treatment = 'preserve']">
    <xsl:copy>
      <xsl:attribute name="font-size">90%</xsl:attribute>
      <xsl:copy-of select="@*"/>
      <xsl:attribute name="wrap-option">wrap</xsl:attribute>
      <xsl:apply-templates/>
    </xsl:copy>
  </xsl:template>

  <xsl:template match="fo:external-graphic[@width = 'auto' and @height = 'auto'
                                           and @content-width = 'auto' and @content-height = 'auto']">
    <xsl:copy>
      <xsl:copy-of select="@* except (@width, @height)"/>
      <xsl:attribute name="max-width">100%</xsl:attribute>
      <xsl:attribute name="content-width">scale-down-to-fit</xsl:attribute>
    </xsl:copy>
  </xsl:template>
</xsl:stylesheet>
