<?xml version="1.0" encoding="UTF-8"?>
<!-- Draws a book's label for the menu, at twice the size that it is shown in. -->
<xsl:stylesheet version="2.0"
    xmlns="http://www.w3.org/2000/svg"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <xsl:template match="/book">
    <svg width="380" height="40" viewBox="0 0 380 40">
      <!-- Nothing measures text here, so a long title is fitted by its number of letters. -->
      <text x="0" y="29" fill="#1d2433" font-weight="bold" letter-spacing="2"
          font-family="Inter, 'Segoe UI', 'Helvetica Neue', Arial, 'DejaVu Sans', sans-serif"
          font-size="{min((23, 420 idiv (string-length(@title) + 1)))}">
        <xsl:value-of select="upper-case(@title)"/>
      </text>
    </svg>
  </xsl:template>
</xsl:stylesheet>
