<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:d="urn:imago:dita" exclude-result-prefixes="xs d">
  <!-- A place is a file and a path in it, from which the add-on finds the line and column. -->
  <xsl:function name="d:place" as="attribute()+">
    <xsl:param name="element" as="element()"/>
    <xsl:attribute name="in" select="document-uri(root($element))"/>
    <xsl:attribute name="at" separator=""
        select="for $step in $element/ancestor-or-self::* return ('/*[', count($step/preceding-sibling::*) + 1, ']')"/>
  </xsl:function>

  <!-- Makes the document invalid. -->
  <xsl:function name="d:problem" as="element()">
    <xsl:param name="element" as="element()"/>
    <xsl:param name="message" as="item()+"/>
    <problem message="{string-join(for $part in $message return string($part), '')}">
      <xsl:sequence select="d:place($element)"/>
    </problem>
  </xsl:function>

  <!-- Goes to the log. -->
  <xsl:function name="d:warning" as="element()">
    <xsl:param name="element" as="element()"/>
    <xsl:param name="message" as="item()+"/>
    <warning>
      <xsl:sequence select="d:problem($element, $message)/@*"/>
    </warning>
  </xsl:function>

  <!-- A file that the element needs. The add-on reports it if it is missing. -->
  <xsl:function name="d:needs" as="element()">
    <xsl:param name="element" as="element()"/>
    <xsl:param name="uri" as="xs:string"/>
    <xsl:param name="kind" as="xs:string"/>
    <needs uri="{$uri}" kind="{$kind}" written="{($element/(@conref, @href))[1]}">
      <xsl:sequence select="d:place($element)"/>
    </needs>
  </xsl:function>
</xsl:stylesheet>
