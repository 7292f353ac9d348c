<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:variable name="origin" select="'imported'"/>
  <xsl:attribute-set name="cell"><xsl:attribute name="align">left</xsl:attribute></xsl:attribute-set>
  <xsl:template match="book" priority="9"><imported from="{$origin}"><xsl:apply-templates/></imported></xsl:template>
  <xsl:template match="em"><i><xsl:apply-templates/></i></xsl:template>
</xsl:stylesheet>
