<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:n="urn:notes">
  <xsl:import href="imported.xsl"/>
  <xsl:strip-space elements="*"/>
  <xsl:preserve-space elements="n:*"/>
  <xsl:variable name="origin" select="concat($later, '!')"/>
  <xsl:variable name="later">principal</xsl:variable>
  <xsl:attribute-set name="cell" use-attribute-sets="named"><xsl:attribute name="class">c</xsl:attribute></xsl:attribute-set>
  <xsl:attribute-set name="named"><xsl:attribute name="of"><xsl:value-of select="name()"/></xsl:attribute></xsl:attribute-set>

  <xsl:template match="/">
    <out><xsl:apply-templates/><copy><xsl:apply-templates mode="copy"/></copy></out>
  </xsl:template>
  <xsl:template match="shelf">
    <xsl:element name="{@topic}" namespace="urn:{@id}" use-attribute-sets="cell">
      <xsl:attribute name="class">replaced</xsl:attribute>
      <xsl:apply-templates><xsl:with-param name="shelf" select="@id"/></xsl:apply-templates>
    </xsl:element>
  </xsl:template>
  <xsl:template match="shelf/shelf/book[last()]" priority="2"><last at="{position()}/{last()}"/></xsl:template>
  <xsl:template match="book[@year &lt; 1900]">
    <xsl:param name="shelf" select="'none'"/>
    <xsl:param name="label" select="concat($shelf, ':', @id)"/>
    <old label="{{{$label}}}" xsl:use-attribute-sets="cell"><xsl:apply-imports/></old>
  </xsl:template>
  <xsl:template match="author[2] | /library//n:*"><second><xsl:apply-templates/></second></xsl:template>
  <xsl:template match="comment()"><xsl:processing-instruction name="was"><xsl:value-of select="normalize-space()"/></xsl:processing-instruction></xsl:template>
  <xsl:template match="processing-instruction('shelving')"><xsl:comment><xsl:value-of select="."/></xsl:comment></xsl:template>

  <xsl:template match="@* | node()" mode="copy"><xsl:copy><xsl:apply-templates select="@* | node()" mode="copy"/></xsl:copy></xsl:template>
  <xsl:template match="@price | title/text()" mode="copy"/>
  <xsl:template match="n:note" mode="copy"><xsl:copy-of select="."/></xsl:template>
</xsl:stylesheet>
