<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:f="urn:functions">
  <xsl:function name="f:factorial" as="xs:integer">
    <xsl:param name="n" as="xs:integer"/>
    <xsl:sequence select="if ($n le 1) then 1 else $n * f:factorial($n - 1)"/>
  </xsl:function>
  <xsl:function name="f:newest" as="element()*">
    <xsl:param name="books" as="element(book)*"/>
    <xsl:perform-sort select="$books"><xsl:sort select="xs:date(@added)" order="descending"/></xsl:perform-sort>
  </xsl:function>

  <xsl:template match="/">
    <out factorial="{f:factorial(15)}" newest="{f:newest(//book)[position() le 3]/@id}">
      <xsl:for-each-group select="//book" group-by="author">
        <xsl:sort select="@price" data-type="number" order="descending"/>
        <xsl:sort select="author[1]"/>
        <author name="{current-grouping-key()}" at="{position()}/{last()}" spent="{sum(current-group()/xs:decimal(@price))}"/>
      </xsl:for-each-group>
      <xsl:for-each-group select="//book" group-adjacent="xs:integer(@year) idiv 100">
        <century n="{current-grouping-key() + 1}"><xsl:value-of select="current-group()/@id" separator=", "/></century>
      </xsl:for-each-group>
      <xsl:for-each-group select="//title | //author" group-starting-with="title"><from><xsl:sequence select="current-group()"/></from></xsl:for-each-group>
      <xsl:for-each-group select="//book" group-ending-with="*[@price = 8]"><to><xsl:sequence select="current-group()/string(@id), 1.50, 1e3"/></to></xsl:for-each-group>
      <xsl:apply-templates select="*" mode="dates"><xsl:with-param name="today" select="xs:date('2022-03-01')" tunnel="yes"/></xsl:apply-templates>
    </out>
  </xsl:template>

  <xsl:template match="text()" mode="#all"/>
  <xsl:template match="book[@xml:lang]" mode="dates"><foreign><xsl:next-match/></foreign></xsl:template>
  <xsl:template match="element(book)" mode="dates">
    <xsl:param name="today" as="xs:date" tunnel="yes"/>
    <xsl:variable name="added" as="xs:date" select="@added"/>
    <xsl:variable name="parts" as="node()*">
      <xsl:attribute name="age" select="$today - $added"/>
      <xsl:attribute name="due" select="$added + xs:yearMonthDuration('P1Y2M')"/>
      <xsl:value-of select="format-date($added, '[FNn], [D1o] [MNn] [Y]; [Y01]/[M01], day [d]')"/>
    </xsl:variable>
    <book roots="{count($parts/root())}">
      <xsl:sequence select="$parts"/>
      <xsl:number value="@year" format="Ww"/>
      <xsl:analyze-string select="title" regex="(\p{{Lu}})(\w*)">
        <xsl:matching-substring><w initial="{lower-case(regex-group(1))}" at="{position()}"><xsl:value-of select="regex-group(2)"/></w></xsl:matching-substring>
        <xsl:non-matching-substring><xsl:value-of select="translate(., ' ', '_')"/></xsl:non-matching-substring>
      </xsl:analyze-string>
    </book>
  </xsl:template>
</xsl:stylesheet>
