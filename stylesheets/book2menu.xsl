<?xml version="1.0" encoding="UTF-8"?>
<!-- Turns a book into the menu of its pages: the book itself open, in its place among the other books. -->
<xsl:stylesheet version="2.0"
    xmlns="http://www.w3.org/1999/xhtml"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <!-- The book's folder under xdocs/: empty, or ending in a slash. -->
  <xsl:param name="folder" select="''"/>
  <!-- The way from the page to the top of the site. -->
  <xsl:param name="root" select="replace($folder, '[^/]+', '..')"/>

  <xsl:variable name="open-book" select="/book"/>

  <xsl:template match="/">
    <nav id="menu" class="menu" popover="auto" aria-label="Pages">
      <xsl:call-template name="book">
        <xsl:with-param name="path" select="''"/>
      </xsl:call-template>
    </nav>
  </xsl:template>

  <xsl:template name="book">
    <xsl:param name="path"/>
    <xsl:variable name="book"
        select="if ($path = $folder) then $open-book else document(concat('../xdocs/', $path, 'book.xml'))/book"/>
    <details>
      <xsl:if test="$path = $folder">
        <xsl:attribute name="open">open</xsl:attribute>
      </xsl:if>
      <summary>
        <img src="{$root}labels/{$path}book.png" alt="{$book/@title}" width="190" height="20"/>
      </summary>
      <ul>
        <xsl:apply-templates select="$book/(menu-item | menu)">
          <xsl:with-param name="path" select="$path" tunnel="yes"/>
        </xsl:apply-templates>
      </ul>
    </details>
    <xsl:if test="$book/book">
      <div class="books">
        <xsl:for-each select="$book/book">
          <xsl:call-template name="book">
            <xsl:with-param name="path" select="concat($path, @folder, '/')"/>
          </xsl:call-template>
        </xsl:for-each>
      </div>
    </xsl:if>
  </xsl:template>

  <!-- A group stays shut, unless site2xhtml.xsl finds the current page in it. -->
  <xsl:template match="menu">
    <li>
      <details>
        <summary><xsl:value-of select="@label"/></summary>
        <ul><xsl:apply-templates select="menu-item"/></ul>
      </details>
    </li>
  </xsl:template>

  <xsl:template match="menu-item">
    <xsl:param name="path" tunnel="yes"/>
    <li>
      <a href="{$root}{if (starts-with(@href, '/')) then substring(@href, 2) else concat($path, @href)}">
        <xsl:value-of select="@label"/>
      </a>
    </li>
  </xsl:template>
</xsl:stylesheet>
