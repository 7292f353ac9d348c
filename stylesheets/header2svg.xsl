<?xml version="1.0" encoding="UTF-8"?>
<!-- Draws a page's header from its title, at twice the size that it is shown in. -->
<xsl:stylesheet version="2.0"
    xmlns="http://www.w3.org/2000/svg"
    xmlns:h="http://www.w3.org/1999/xhtml"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    exclude-result-prefixes="h">

  <xsl:variable name="title" select="normalize-space((/document/header/title, /h:article/h:h1)[1])"/>

  <!-- The title's letters choose the butterfly's colours and its tilt. -->
  <xsl:variable name="seed" select="sum(string-to-codepoints($title)) mod 47"/>
  <xsl:variable name="colours" select="tokenize((
      '#ff9ecb #8f7bff', '#ffc857 #ff6b6b', '#62d0ff #a57bff', '#3ee6c4 #4f8dff', '#c8f169 #22c1a5'
    )[$seed mod 5 + 1], ' ')"/>

  <!-- Nothing measures text here, so a long title is broken and fitted by its number of letters. -->
  <xsl:variable name="break" select="concat('^(.{', string-length($title) idiv 2 - 3, ',}?) ')"/>
  <xsl:variable name="lines"
      select="if (string-length($title) gt 18) then tokenize(replace($title, $break, '$1&#10;'), '\n') else $title"/>
  <xsl:variable name="size" select="min((96, for $line in $lines return 1600 idiv (string-length($line) + 1)))"/>

  <xsl:template match="/">
    <svg width="1520" height="400" viewBox="0 0 1520 400">
      <defs>
        <linearGradient id="night" x2="1" y2="1">
          <stop offset="0" stop-color="#0d1528"/>
          <stop offset="1" stop-color="#16244a"/>
        </linearGradient>
        <radialGradient id="glow">
          <stop offset="0" stop-color="{$colours[2]}" stop-opacity="0.4"/>
          <stop offset="0.55" stop-color="{$colours[2]}" stop-opacity="0.1"/>
          <stop offset="1" stop-color="{$colours[2]}" stop-opacity="0"/>
        </radialGradient>
        <linearGradient id="wing" gradientUnits="userSpaceOnUse" x1="0" x2="220">
          <stop offset="0" stop-color="{$colours[1]}"/>
          <stop offset="1" stop-color="{$colours[2]}"/>
        </linearGradient>
      </defs>
      <rect width="1520" height="400" fill="url(#night)"/>
      <circle cx="1240" cy="200" r="680" fill="url(#glow)"/>
      <g transform="translate(1250 214) rotate({$seed mod 3 * 13 - 12}) scale(0.95)">
        <xsl:for-each select="1, -1">
          <g transform="scale({.} 1)" fill="url(#wing)" stroke="url(#wing)">
            <xsl:for-each select="1 to 9">
              <path transform="translate(5 0) scale({(10 - .) div 9})" fill-opacity="0.15" stroke-width="1.8"
                  d="M0 0C20-70 110-150 200-150C235-150 228-110 212-75C198-40 190-8 160 2C110 14 50 8 0 0Z
                     M0 6C50 14 120 18 152 40C178 62 160 110 128 134C100 156 66 150 46 116C28 86 10 46 0 6Z"/>
            </xsl:for-each>
            <path d="M1-36C8-74 22-104 46-122" fill="none" stroke-width="2"/>
            <circle cx="46" cy="-122" r="3"/>
          </g>
        </xsl:for-each>
        <path d="M0-40C11-40 8 30 0 78C-8 30-11-40 0-40Z" fill="#f4f7ff"/>
      </g>
      <xsl:variable name="top" select="196 - count($lines) * $size * 0.58"/>
      <g fill="#ffffff" font-size="{$size}" letter-spacing="-2"
          font-family="'Iowan Old Style', Georgia, 'DejaVu Serif', serif">
        <xsl:for-each select="$lines">
          <text x="76" y="{$top + (position() * 1.16 - 0.34) * $size}"><xsl:value-of select="."/></text>
        </xsl:for-each>
      </g>
      <g transform="translate(80 {$top + count($lines) * $size * 1.16 + 16})">
        <rect width="140" height="7" rx="3.5" fill="url(#wing)"/>
      </g>
    </svg>
  </xsl:template>
</xsl:stylesheet>
