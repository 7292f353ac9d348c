<?xml version="1.0" encoding="UTF-8"?>
<!-- Lays out a menu and a body as a page. Links start from $root, so the site works under any base path. -->
<xsl:stylesheet version="2.0"
    xmlns="http://www.w3.org/1999/xhtml"
    xmlns:h="http://www.w3.org/1999/xhtml"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    exclude-result-prefixes="h">

  <!-- The page's path from the top of the site, without ".html". The page for a missing one has none. -->
  <xsl:param name="page" select="''"/>
  <!-- The way from the page to the top of the site. -->
  <xsl:param name="root" select="replace(replace($page, '[^/]+$', ''), '[^/]+', '..')"/>

  <xsl:variable name="heading" select="/site/h:article/h:h1[1]"/>
  <xsl:variable name="is-search" select="$page = 'search'"/>
  <xsl:variable name="has-source" select="$page and not($is-search)"/>
  <xsl:variable name="query" select="/site[$is-search]//h:input/@value[normalize-space()]"/>
  <xsl:variable name="current" select="(/site/h:nav//h:a[replace(@href, '\.html$', '') = concat($root, $page)])[1]"/>

  <xsl:template match="/site">
    <html lang="en">
      <head>
        <meta charset="UTF-8"/>
        <meta name="viewport" content="width=device-width, initial-scale=1"/>
        <title><xsl:value-of select="$query, $heading[. != 'Imago'], 'Imago'" separator=" · "/></title>
        <xsl:if test="$is-search"><meta name="robots" content="noindex"/></xsl:if>
        <link rel="icon" href="{$root}images/imago.svg"/>
        <link rel="stylesheet" href="{$root}styles/layout.css"/>
        <link rel="stylesheet" href="{$root}styles/article.css"/>
        <link rel="stylesheet" href="{$root}styles/search.css"/>
      </head>
      <body>
        <a class="skip" href="#page-content">Skip to the content</a>
        <header class="masthead">
          <a class="brand" href="{$root}index.html">
            <img src="{$root}images/imago.svg" alt="" width="34" height="28"/>
            <xsl:text>Imago</xsl:text>
          </a>
          <span class="tagline">XML publishing server</span>
          <nav aria-label="Sections">
            <a href="{$root}index.html">Tour</a>
            <a href="{$root}sqldocument">SQL example</a>
            <a href="{$root}docs/README.html">Reference</a>
          </nav>
          <xsl:if test="not($is-search)">
            <form role="search" action="{$root}search.html">
              <input type="search" name="q" placeholder="Search" aria-label="Search the documentation"/>
            </form>
          </xsl:if>
          <button type="button" popovertarget="menu">Menu</button>
        </header>
        <div class="columns">
          <xsl:apply-templates select="h:nav"/>
          <main id="page-content">
            <xsl:apply-templates select="h:article"/>
            <xsl:if test="$has-source">
              <nav class="pager" aria-label="Previous and next page">
                <xsl:for-each select="$current/preceding::h:a[1]">
                  <a rel="prev" href="{@href}"><small>Previous</small> <xsl:value-of select="."/></a>
                </xsl:for-each>
                <xsl:for-each select="$current/following::h:a[1][ancestor::h:nav]">
                  <a rel="next" href="{@href}"><small>Next</small> <xsl:value-of select="."/></a>
                </xsl:for-each>
              </nav>
              <footer>
                <xsl:text>Imago made this page from </xsl:text>
                <a href="{$root}source-{$page}.xml">this XML</a>.
              </footer>
            </xsl:if>
          </main>
          <xsl:if test="h:article/h:h2[2]">
            <nav class="outline" aria-label="On this page">
              <strong>On this page</strong>
              <xsl:for-each select="h:article/h:h2">
                <a href="#{@id}"><xsl:value-of select="."/></a>
              </xsl:for-each>
            </nav>
          </xsl:if>
        </div>
      </body>
    </html>
  </xsl:template>

  <xsl:template match="h:h1[. is $heading][$has-source]">
    <h1 class="banner">
      <xsl:copy-of select="@id"/>
      <img src="{$root}headers/{$page}.png" alt="{.}" width="1520" height="400"/>
    </h1>
  </xsl:template>

  <xsl:template match="h:details[.//h:a[. is $current]]">
    <details open="open"><xsl:apply-templates/></details>
  </xsl:template>

  <xsl:template match="h:a[. is $current]">
    <a href="{@href}" aria-current="page"><xsl:apply-templates/></a>
  </xsl:template>

  <xsl:template match="*">
    <xsl:copy>
      <xsl:copy-of select="@*"/>
      <xsl:apply-templates/>
    </xsl:copy>
  </xsl:template>
</xsl:stylesheet>
