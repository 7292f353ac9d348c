<?xml version="1.0" encoding="UTF-8"?>
<!-- The form that asks for a URL, and what stands around its diagram. -->
<xsl:stylesheet version="2.0"
    xmlns:q="urn:imago:quantities"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    exclude-result-prefixes="q">

  <xsl:template name="explanation">
    <h2>
      <xsl:if test="not(notice = 'outdated')"><xsl:attribute name="id">explain</xsl:attribute></xsl:if>
      <xsl:text>Explain a URL</xsl:text>
    </h2>
    <form class="ask" method="post" action="{$home}/explain#explain">
      <xsl:apply-templates select="formToken"/>
      <input type="text" name="url" value="{typed}" aria-label="URL" placeholder="{basePath}/index.html"
          required="required" autocapitalize="none" spellcheck="false"/>
      <button class="primary">Explain</button>
      <label>
        <input type="checkbox" name="cached">
          <xsl:if test="cached"><xsl:attribute name="checked">checked</xsl:attribute></xsl:if>
        </input>
        <xsl:text> Use the cache</xsl:text>
      </label>
    </form>
    <xsl:apply-templates select="account"/>
  </xsl:template>

  <xsl:template match="account">
    <p class="note{if (status >= 400) then ' fault' else ''}">
      <strong><xsl:value-of select="status"/></strong>
      <xsl:value-of select="'', contentType, q:time(ms)" separator=" · "/>
      <xsl:if test="redirects"> · redirected to <xsl:value-of select="redirects" separator=" → "/></xsl:if>
      <xsl:for-each select="location"> · not followed to <xsl:value-of select="."/></xsl:for-each>
      <xsl:for-each select="uncacheable"> · never cached: <xsl:value-of select="."/></xsl:for-each>
      <xsl:if test="not(rows)"> · answered before it reached the sitemap</xsl:if>
      <xsl:for-each select="distinct-values(rows[kind = 'error']/string-join((place, note), ' '))">
        <br/><xsl:value-of select="."/>
      </xsl:for-each>
    </p>
    <xsl:for-each select="../ageMs[. > 2000]">
      <p class="aside">This is how it was <xsl:value-of select="q:time(.)"/> ago. Press Explain to run it again.</p>
    </xsl:for-each>
    <xsl:if test="rows">
      <div class="table" tabindex="0"><xsl:call-template name="diagram"/></div>
    </xsl:if>
    <xsl:if test="count(rows) > $rows-drawn">
      <p class="aside">
        <xsl:value-of select="count(rows) - $rows-drawn"/> more boxes are not drawn. <code>imago explain</code> lists all.
      </p>
    </xsl:if>
    <xsl:for-each-group select="files, urls, requestValues" group-by="name()">
      <details>
        <summary>
          <xsl:value-of select="if (self::files) then 'Files' else if (self::urls) then 'URLs' else 'Request values'"/>
          <xsl:value-of select="concat(' that it depends on (', count(current-group()), ')')"/>
        </summary>
        <ul>
          <xsl:for-each select="current-group()"><li><code><xsl:value-of select="."/></code></li></xsl:for-each>
        </ul>
      </details>
    </xsl:for-each-group>
  </xsl:template>
</xsl:stylesheet>
