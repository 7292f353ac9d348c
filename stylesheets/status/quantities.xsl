<?xml version="1.0" encoding="UTF-8"?>
<!-- Numbers, as people read them. -->
<xsl:stylesheet version="2.0"
    xmlns:q="urn:imago:quantities"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <xsl:function name="q:count">
    <xsl:param name="count"/>
    <xsl:sequence select="format-number(number($count), '#,##0')"/>
  </xsl:function>

  <xsl:function name="q:bytes">
    <xsl:param name="bytes"/>
    <xsl:sequence select="
        if ($bytes &lt; 1048576) then concat(q:count($bytes div 1024), ' KB')
        else concat(format-number($bytes div 1048576, '#,##0.#'), ' MB')"/>
  </xsl:function>

  <xsl:function name="q:time">
    <xsl:param name="ms"/>
    <xsl:sequence select="
        if ($ms &lt; 10) then concat(format-number(number($ms), '0.0'), ' ms')
        else if ($ms &lt; 1000) then concat(q:count($ms), ' ms')
        else if ($ms &lt; 120000) then concat(format-number($ms div 1000, '0.#'), ' s')
        else if ($ms &lt; 7200000) then concat(q:count($ms div 60000), ' min')
        else if ($ms &lt; 172800000) then concat(q:count($ms div 3600000), ' h')
        else concat(q:count($ms div 86400000), ' days')"/>
  </xsl:function>
</xsl:stylesheet>
