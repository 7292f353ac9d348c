<?xml version="1.0" encoding="UTF-8"?>
<!-- Turns a page of XML into HTML. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <!-- The sitemap sets these: the path at which the site is served, and the name of this page. -->
  <xsl:param name="root" select="'/'"/>
  <xsl:param name="current"/>

  <xsl:variable name="site">My site</xsl:variable>

  <xsl:template match="/page">
    <html lang="en">
      <head>
        <meta name="viewport" content="width=device-width, initial-scale=1"/>
        <title><xsl:value-of select="concat(title, ' · ', $site)"/></title>
        <link rel="stylesheet" href="{$root}style/site.css"/>
      </head>
      <body>
        <header>
          <strong><xsl:value-of select="$site"/></strong>
          <nav>
            <xsl:call-template name="menu-item">
              <xsl:with-param name="page">index.html</xsl:with-param>
              <xsl:with-param name="label">Home</xsl:with-param>
            </xsl:call-template>
            <xsl:call-template name="menu-item">
              <xsl:with-param name="page">about.html</xsl:with-param>
              <xsl:with-param name="label">How it works</xsl:with-param>
            </xsl:call-template>
          </nav>
        </header>
        <main><xsl:apply-templates/></main>
      </body>
    </html>
  </xsl:template>

  <xsl:template name="menu-item">
    <xsl:param name="page"/>
    <xsl:param name="label"/>
    <a href="{$root}{$page}">
      <xsl:if test="$page = $current">
        <xsl:attribute name="aria-current">page</xsl:attribute>
      </xsl:if>
      <xsl:value-of select="$label"/>
    </a>
  </xsl:template>

  <xsl:template match="page/title">
    <h1><xsl:apply-templates/></h1>
  </xsl:template>

  <xsl:template match="page/summary">
    <p class="summary"><xsl:apply-templates/></p>
  </xsl:template>

  <xsl:template match="section/title">
    <h2><xsl:apply-templates/></h2>
  </xsl:template>

  <!-- Any other element is HTML already. -->
  <xsl:template match="*">
    <xsl:copy>
      <xsl:copy-of select="@*"/>
      <xsl:apply-templates/>
    </xsl:copy>
  </xsl:template>
</xsl:stylesheet>
