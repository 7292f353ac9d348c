<?xml version="1.0" encoding="UTF-8"?>
<!-- The frame of the pages under /_imago. A page holds its styles and logo, as nothing there is served to strangers. -->
<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:include href="quantities.xsl"/>
  <xsl:include href="status.xsl"/>
  <xsl:include href="queue.xsl"/>
  <xsl:include href="explanation.xsl"/>
  <xsl:include href="diagram.xsl"/>

  <xsl:variable name="home" select="/*/home"/>

  <xsl:template match="/">
    <xsl:variable name="logo" select="concat('data:image/svg+xml,', encode-for-uri(unparsed-text('../../xdocs/images/imago.svg')))"/>
    <html lang="en">
      <head>
        <meta name="viewport" content="width=device-width, initial-scale=1"/>
        <title><xsl:value-of select="if (status) then 'Status' else if (fault) then fault/title else 'Sign in', status/site, 'Imago'" separator=" · "/></title>
        <link rel="icon" href="{$logo}"/>
        <style nonce="{*/nonce}">
          <xsl:value-of select="for $name in ('../layout.css', '../article.css', 'status.css') return unparsed-text($name)"/>
        </style>
      </head>
      <body>
        <header class="masthead">
          <a class="brand" href="{$home}/status">
            <img src="{$logo}" alt="" width="34" height="28"/>
            <xsl:text>Imago</xsl:text>
          </a>
          <span class="tagline">Server status</span>
          <xsl:apply-templates select="status" mode="links"/>
        </header>
        <main class="{if (status) then 'status' else 'message'}"><xsl:apply-templates select="*"/></main>
      </body>
    </html>
  </xsl:template>

  <xsl:template match="/status" mode="links">
    <nav aria-label="Other views">
      <a href="{basePath}/">Site</a>
      <a href="{$home}/status.json">JSON</a>
      <a href="{$home}/metrics">Metrics</a>
    </nav>
    <xsl:if test="formToken">
      <form method="post" action="{$home}/sign-out">
        <xsl:apply-templates select="formToken"/>
        <button>Sign out</button>
      </form>
    </xsl:if>
  </xsl:template>

  <xsl:template match="formToken">
    <input type="hidden" name="form-token" value="{.}"/>
  </xsl:template>

  <xsl:template match="/fault">
    <h1><xsl:value-of select="title"/></h1>
    <p class="note fault" role="alert"><xsl:value-of select="text"/></p>
    <p><a href="{$home}/status">Go to the status page</a></p>
  </xsl:template>

  <xsl:template match="/sign-in">
    <h1>Sign in</h1>
    <p>Enter the server's <code>IMAGO_TOKEN</code>. If none is set, open the link that it printed when it started.</p>
    <xsl:choose>
      <xsl:when test="undone">
        <p class="note fault" role="alert">Your sign-in has ended, so nothing was done. Sign in, and then try again.</p>
      </xsl:when>
      <xsl:when test="ofSession"><p class="note" role="status">Your sign-in has ended.</p></xsl:when>
      <xsl:when test="ofToken and not(waitSeconds)">
        <p class="note fault" role="alert">That is not the token. One that the server made lasts until it stops.</p>
      </xsl:when>
    </xsl:choose>
    <xsl:for-each select="waitSeconds">
      <p class="note fault" role="alert">
        Too many wrong guesses have come from your address. Try again in <xsl:value-of select="."/> s.
      </p>
    </xsl:for-each>
    <form class="ask" method="post" action="{$home}/sign-in">
      <input type="password" name="token" aria-label="Token" placeholder="Token" autocomplete="current-password"
          required="required" autofocus="autofocus"/>
      <button class="primary">Sign in</button>
    </form>
  </xsl:template>
</xsl:stylesheet>
