<!-- The URI of one unparsed entity. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:param name="name"/>

  <xsl:template match="/">
    <uri><xsl:value-of select="unparsed-entity-uri($name)"/></uri>
  </xsl:template>
</xsl:stylesheet>
