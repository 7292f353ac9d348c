<?xml version="1.0" encoding="UTF-8"?>
<!-- Turns a document of xdocs/, or the XHTML that the markdown generator gives, into the body of a page. -->
<xsl:stylesheet version="2.0"
    xmlns="http://www.w3.org/1999/xhtml"
    xmlns:h="http://www.w3.org/1999/xhtml"
    xmlns:sql="http://apache.org/cocoon/SQL/2.0"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    exclude-result-prefixes="h sql">

  <!-- The two vocabularies share p, ul, code and the like with HTML. -->
  <xsl:template match="*">
    <xsl:element name="{local-name()}">
      <xsl:copy-of select="@*"/>
      <xsl:apply-templates/>
    </xsl:element>
  </xsl:template>

  <xsl:template match="table | h:table">
    <div class="table" tabindex="0"><xsl:next-match/></div>
  </xsl:template>

  <!-- Short enough to stay on one line, also on a phone or in a table. -->
  <xsl:template match="*:code[string-length() le (if (starts-with(., '--')) then 30 else 16)]">
    <code class="name"><xsl:apply-templates/></code>
  </xsl:template>

  <!-- Documents -->

  <xsl:template match="document">
    <article>
      <h1><xsl:value-of select="header/title"/></h1>
      <xsl:apply-templates select="header/abstract, body/node()"/>
    </article>
  </xsl:template>

  <xsl:template match="abstract | note">
    <p class="{local-name()}"><xsl:apply-templates/></p>
  </xsl:template>

  <xsl:template match="section">
    <h2 id="{replace(lower-case(@title), '\W+', '-')}"><xsl:value-of select="@title"/></h2>
    <xsl:apply-templates/>
  </xsl:template>

  <xsl:template match="cards">
    <div class="cards">
      <xsl:for-each select="card">
        <a href="{@href}">
          <strong><xsl:value-of select="@title"/></strong>
          <span><xsl:apply-templates/></span>
        </a>
      </xsl:for-each>
    </div>
  </xsl:template>

  <xsl:template match="steps">
    <ol class="steps">
      <xsl:for-each select="step">
        <li>
          <strong><xsl:value-of select="@title"/></strong>
          <span><xsl:apply-templates/></span>
        </li>
      </xsl:for-each>
    </ol>
  </xsl:template>

  <!-- Listings -->

  <xsl:template match="source | h:pre">
    <figure class="listing">
      <xsl:if test="@title">
        <figcaption><xsl:value-of select="@title"/></figcaption>
      </xsl:if>
      <pre tabindex="0">
        <code>
          <xsl:variable name="text" select="replace(., '^\n|\s+$', '')"/>
          <xsl:choose>
            <xsl:when test="matches($text, '^\s*&lt;') or h:code/@class = 'language-xml'">
              <xsl:analyze-string select="$text" flags="s"
                  regex="(&lt;!--.*?--&gt;)|(&lt;[/?]?[\i:]\c*|[/?]?&gt;)|=&quot;[^&quot;]*&quot;">
                <xsl:matching-substring>
                  <span class="{if (regex-group(1)) then 'comment' else if (regex-group(2)) then 'tag' else 'value'}">
                    <xsl:value-of select="."/>
                  </span>
                </xsl:matching-substring>
                <xsl:non-matching-substring><xsl:value-of select="."/></xsl:non-matching-substring>
              </xsl:analyze-string>
            </xsl:when>
            <xsl:otherwise><xsl:value-of select="$text"/></xsl:otherwise>
          </xsl:choose>
        </code>
      </pre>
    </figure>
  </xsl:template>

  <!-- Relative links in Markdown. Of the project's files, the site serves only the manual and its images. -->

  <xsl:template match="h:a[not(matches(@href, '^([a-zA-Z][a-zA-Z0-9+.\-]*:|/|#)'))]">
    <xsl:choose>
      <xsl:when test="matches(@href, '^(\.\.?/)?(docs/)?([^/#]+\.md(#.*)?|images/.+)$')">
        <a href="{replace(@href, '\.md(#.*)?$', '.html$1')}">
          <xsl:copy-of select="@title"/>
          <xsl:apply-templates/>
        </a>
      </xsl:when>
      <xsl:otherwise><xsl:apply-templates/></xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- Results of the sql transformer -->

  <xsl:template match="sql:rowset">
    <div class="table">
      <table>
        <thead>
          <tr>
            <xsl:for-each select="sql:row[1]/*">
              <th scope="col"><xsl:value-of select="local-name()"/></th>
            </xsl:for-each>
          </tr>
        </thead>
        <tbody>
          <xsl:for-each select="sql:row">
            <tr>
              <xsl:for-each select="*">
                <td><xsl:value-of select="."/></td>
              </xsl:for-each>
            </tr>
          </xsl:for-each>
        </tbody>
      </table>
    </div>
  </xsl:template>

  <xsl:template match="sql:rowset[sql:error]">
    <p class="note">The query failed: <xsl:value-of select="sql:error"/></p>
  </xsl:template>
</xsl:stylesheet>
