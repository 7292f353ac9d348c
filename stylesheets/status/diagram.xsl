<?xml version="1.0" encoding="UTF-8"?>
<!-- Draws a request from top to bottom: its turns, its steps with their times, and its sub-requests as branches. -->
<xsl:stylesheet version="2.0"
    xmlns:d="urn:imago:diagram"
    xmlns:q="urn:imago:quantities"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    exclude-result-prefixes="d q">

  <xsl:variable name="rows-drawn" select="200"/>
  <xsl:variable name="drawn" select="/status/account/rows[position() le $rows-drawn]"/>
  <xsl:variable name="longest-ms" select="max(($drawn/ms, 0.1))"/>

  <!-- In pixels. All boxes end at $right, and the bars start after it. -->
  <xsl:variable name="margin" select="20"/>
  <xsl:variable name="indent" select="32"/>
  <xsl:variable name="pitch" select="58"/>
  <xsl:variable name="height" select="44"/>
  <xsl:variable name="right" select="$margin + $indent * max($drawn/depth) + 640"/>
  <xsl:variable name="label-width" select="116"/>
  <xsl:variable name="bar-width" select="130"/>
  <xsl:variable name="letter-width" select="7.3"/>

  <xsl:function name="d:x">
    <xsl:param name="row"/>
    <xsl:sequence select="$margin + $indent * $row/depth"/>
  </xsl:function>

  <xsl:function name="d:y">
    <xsl:param name="row"/>
    <xsl:sequence select="$margin + $pitch * count($row/preceding-sibling::rows)"/>
  </xsl:function>

  <xsl:function name="d:fit">
    <xsl:param name="text"/>
    <xsl:param name="width"/>
    <xsl:variable name="room" select="floor($width div $letter-width)"/>
    <xsl:sequence select="if (string-length($text) > $room) then concat(substring($text, 1, $room - 1), '…') else string($text)"/>
  </xsl:function>

  <xsl:template name="diagram">
    <svg class="diagram" width="{$right + $bar-width + 80}" height="{d:y($drawn[last()]) + $height + $margin}"
        role="group" aria-label="The way of {url} through the sitemap">
      <xsl:apply-templates select="$drawn" mode="line"/>
      <xsl:apply-templates select="$drawn" mode="box"/>
    </svg>
  </xsl:template>

  <!-- A sub-request branches off from its caller. -->
  <xsl:template match="rows[kind = 'request']" mode="line">
    <xsl:variable name="row" select="."/>
    <xsl:for-each select="preceding-sibling::rows[kind = 'request'][depth = $row/depth - 1][1]">
      <path class="branch" d="M{d:x(.) + 14} {d:y(.) + $height} V{d:y($row) + $height div 2 - 8} q0 8 8 8 H{d:x($row)}"/>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="rows" mode="line">
    <path class="arrow" d="M{d:x(.) + 36} {d:y(.) - $pitch + $height} V{d:y(.) - 1} m-4 -5 l4 5 l4 -5"/>
  </xsl:template>

  <xsl:template match="rows" mode="box">
    <xsl:variable name="width" select="$right - d:x(.)"/>
    <xsl:variable name="room" select="$width - $label-width - 12"/>
    <xsl:variable name="detail" select="string-join((place, uncacheable, note), ' · ')"/>
    <g class="{kind}{if (uncacheable) then ' cut' else ''}" transform="translate({d:x(.)} {d:y(.)})">
      <title><xsl:value-of select="subject, $detail" separator="&#10;"/></title>
      <rect width="{$width}" height="{$height}" rx="9"/>
      <text class="label" x="14" y="26"><xsl:value-of select="label"/></text>
      <text x="{$label-width}" y="{if ($detail) then 19 else 26}"><xsl:value-of select="d:fit(subject, $room)"/></text>
      <text class="detail" x="{$label-width}" y="35"><xsl:value-of select="d:fit($detail, $room)"/></text>
      <xsl:for-each select="ms">
        <xsl:variable name="length" select="2 + round($bar-width * . div $longest-ms)"/>
        <rect class="bar" x="{$width + 14}" y="17" width="{$length}" height="10" rx="2"/>
        <text class="detail" x="{$width + $length + 22}" y="26"><xsl:value-of select="q:time(.)"/></text>
      </xsl:for-each>
    </g>
  </xsl:template>
</xsl:stylesheet>
