<?xml version="1.0" encoding="UTF-8"?>
<!-- Turns what the search generator gives into the body of the results page. -->
<xsl:stylesheet version="2.0"
    xmlns="http://www.w3.org/1999/xhtml"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <xsl:template match="/search">
    <article class="search">
      <h1>Search</h1>
      <form role="search" action="search.html">
        <input type="search" name="q" value="{@query}" aria-label="Search the documentation"/>
        <button>Search</button>
      </form>
      <xsl:if test="normalize-space(@query)">
        <p class="count" role="status">
          <xsl:value-of select="if (@total = 0) then 'No' else @total, if (@total = 1) then 'page' else 'pages'"/>
          <xsl:text> found for </xsl:text>
          <strong>“<xsl:value-of select="@query"/>”</strong>
        </p>
      </xsl:if>
      <xsl:choose>
        <xsl:when test="hit">
          <ol class="hits" start="{@offset + 1}"><xsl:apply-templates select="hit"/></ol>
        </xsl:when>
        <xsl:when test="@total > 0">
          <p class="note">The results end on page <xsl:value-of select="@pages"/>.</p>
        </xsl:when>
        <xsl:otherwise>
          <p class="note">
            A page must hold every word. Try <code>sql transformer</code>, a phrase such as <code>"base path"</code>,
            the start of a word as in <code>serial*</code>, or <code>title:cache</code>.
          </p>
        </xsl:otherwise>
      </xsl:choose>
      <xsl:if test="previous | next">
        <nav class="pager" aria-label="Pages of results"><xsl:apply-templates select="previous | next"/></nav>
      </xsl:if>
    </article>
  </xsl:template>

  <xsl:template match="hit">
    <xsl:variable name="page" select="replace(@path, '^xdocs/|\.\w+$', '')"/>
    <xsl:variable name="names" select="for $name in tokenize($page, '/') return encode-for-uri($name)"/>
    <li>
      <small>
        <xsl:value-of select="if (starts-with(@path, 'xdocs/')) then 'Tour' else 'Reference', @path" separator=" · "/>
      </small>
      <h2><a href="{string-join($names, '/')}.html"><xsl:value-of select="@title"/></a></h2>
      <p><xsl:apply-templates select="snippet/node()"/></p>
    </li>
  </xsl:template>

  <xsl:template match="match">
    <mark><xsl:value-of select="."/></mark>
  </xsl:template>

  <xsl:template match="previous | next">
    <a rel="{if (self::next) then 'next' else 'prev'}"
        href="search.html?q={encode-for-uri(../@query)}&amp;page={@page}">
      <small><xsl:value-of select="if (self::next) then 'Next' else 'Previous'"/></small>
      <xsl:value-of select="'Page', @page, 'of', ../@pages"/>
    </a>
  </xsl:template>
</xsl:stylesheet>
