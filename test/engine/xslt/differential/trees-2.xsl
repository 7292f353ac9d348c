<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:n="urn:notes" exclude-result-prefixes="#all">
  <xsl:key name="by-id" match="*[@id]" use="@id"/>
  <xsl:variable name="flat"><xsl:apply-templates select="//book" mode="flatten"/></xsl:variable>

  <xsl:template match="book" mode="flatten">
    <xsl:copy copy-namespaces="no">
      <xsl:copy-of select="@* except @price"/>
      <xsl:attribute name="path" select="ancestor::shelf/@topic" separator="/"/>
      <xsl:copy-of select="title, n:note" copy-namespaces="no"/>
    </xsl:copy>
  </xsl:template>

  <xsl:template match="/">
    <out>
      <xsl:for-each select="$flat/book">
        <entry note="{n:note//text()}" prefixes="{count(in-scope-prefixes(.))}" sees="{key('by-id', tokenize(n:note/@see, ' '), $flat)/title}">
          <xsl:namespace name="p" select="concat('urn:', @id)"/>
          <xsl:attribute name="q:kind" namespace="urn:q" select="node-name(*[last()]), namespace-uri-from-QName(node-name(*[last()]))"/>
          <xsl:number select="title" level="any" count="title | em" format="a"/>
          <xsl:sequence select="."/>
          <xsl:comment select="@year, @path"/>
          <xsl:value-of><xsl:sequence select="1 to 3"/><xsl:text>x</xsl:text><b>y</b></xsl:value-of>
          <xsl:document><xsl:sequence select="avg((@year, 1)), xs:float(@year) div 8, xs:decimal(@year) div 8"/></xsl:document>
          <xsl:sequence select="'', @year castable as xs:gYear, xs:hexBinary(string(@year)) cast as xs:base64Binary"/>
          <xsl:if test="true()" use-when="function-available('n:absent')"><xsl:value-of select="n:absent()"/></xsl:if>
        </entry>
      </xsl:for-each>
    </out>
  </xsl:template>
</xsl:stylesheet>
