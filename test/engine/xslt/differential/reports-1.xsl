<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:key name="by-author" match="book" use="author"/>
  <xsl:key name="by-price" match="book" use="@price"/>
  <xsl:decimal-format name="eu" decimal-separator="," grouping-separator="." NaN="none"/>

  <xsl:template match="/">
    <out>
      <xsl:for-each select="//book[generate-id() = generate-id(key('by-price', @price)[1])]">
        <xsl:sort select="@price" data-type="number" order="descending"/>
        <price n="{position()}" books="{count(key('by-price', @price))}" share="{format-number(@price div 2000, '0.0%')}">
          <xsl:value-of select="format-number(@price, '#.##0,00', 'eu')"/>
          <xsl:value-of select="format-number(-@year, '#,###;(#,###)')"/>
          <xsl:value-of select="format-number(title, '0', 'eu')"/>
        </price>
      </xsl:for-each>
      <xsl:apply-templates select="//book">
        <xsl:sort select="author[last()]"/>
        <xsl:sort select="@year" data-type="number" order="descending"/>
      </xsl:apply-templates>
    </out>
  </xsl:template>

  <xsl:template match="book">
    <xsl:variable name="reversed">
      <xsl:call-template name="reverse"><xsl:with-param name="text" select="normalize-space(title)"/></xsl:call-template>
    </xsl:variable>
    <book others="{count(key('by-author', author)[@id != current()/@id])}" length="{string-length($reversed)}">
      <n><xsl:number/>/<xsl:number level="any" format="i"/>/<xsl:number level="any" from="shelf" format="01"/></n>
      <n><xsl:number level="multiple" count="shelf | book" format="[A.1-a]"/></n>
      <n><xsl:number value="@year" format="I"/>/<xsl:number value="@year * 1000" grouping-separator="," grouping-size="3"/></n>
      <xsl:copy-of select="$reversed"/>
      <xsl:choose>
        <xsl:when test="author = preceding::author">again</xsl:when>
        <xsl:when test="@price > following::book/@price">dearer</xsl:when>
        <xsl:otherwise><xsl:value-of select="document('')/*/xsl:key[2]/@name"/></xsl:otherwise>
      </xsl:choose>
    </book>
  </xsl:template>

  <xsl:template name="reverse">
    <xsl:param name="text"/>
    <xsl:if test="$text">
      <xsl:call-template name="reverse"><xsl:with-param name="text" select="substring-after($text, ' ')"/></xsl:call-template>
      <w><xsl:value-of select="substring-before(concat($text, ' '), ' ')"/></w>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
