<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:d="urn:imago:dita" exclude-result-prefixes="xs d">
  <!--
    Resolves a map or topic into one <publication>, which the HTML and FO stylesheets format. Beside it come the
    problems, the warnings and the files that it needs.
  -->
  <xsl:include href="../text.xsl"/>
  <xsl:include href="vocabulary.xsl"/>
  <xsl:include href="problems.xsl"/>
  <xsl:include href="structure.xsl"/>
  <xsl:include href="addresses.xsl"/>
  <xsl:include href="reuse.xsl"/>
  <xsl:include href="topics.xsl"/>
  <xsl:include href="maps.xsl"/>
  <xsl:include href="links.xsl"/>
  <xsl:include href="tables.xsl"/>

  <!-- Read through doc(), so that a reference back to this file finds the same nodes. -->
  <xsl:param name="source" required="yes"/>
  <xsl:variable name="root" select="doc($source)"/>

  <xsl:variable name="gathered">
    <publication lang="{($root/*/@xml:lang, 'en')[1]}" kind="{if ($maps) then 'map' else 'topic'}">
      <xsl:apply-templates select="$root/*" mode="gather"/>
    </publication>
  </xsl:variable>

  <xsl:template match="*[d:base(.) = 'map']" mode="gather">
    <xsl:variable name="title" select="d:children(., 'title')[1]"/>
    <xsl:variable name="main" select="($title/*[d:name(.) = 'mainbooktitle'], $title)[1]"/>
    <xsl:variable name="metadata" select="d:children(., 'topicmeta')"/>
    <title>
      <xsl:apply-templates select="if ($main) then $main/node() else @title" mode="content"/>
      <xsl:value-of select="d:file-name($source)[not($main or current()/@title)]"/>
    </title>
    <xsl:for-each select="$title/*[d:name(.) = 'booktitlealt'], $metadata/(shortdesc, author)">
      <subtitle>
        <xsl:apply-templates mode="content"/>
      </subtitle>
    </xsl:for-each>
    <xsl:apply-templates select="." mode="map"/>
  </xsl:template>

  <xsl:template match="*" mode="gather">
    <xsl:variable name="topics" select="if (self::dita) then * else ."/>
    <xsl:apply-templates select="d:children($topics[1], 'title')" mode="content"/>
    <item role="topicref" toc="yes" name="index">
      <xsl:apply-templates select="$topics" mode="content"/>
    </item>
  </xsl:template>

  <xsl:template match="/">
    <xsl:variable name="finished">
      <xsl:apply-templates select="$gathered/*" mode="finish"/>
    </xsl:variable>
    <resolved>
      <xsl:for-each select="distinct-values((document-uri($root), $gathered//reads/@uri))">
        <reads uri="{.}"/>
        <xsl:apply-templates select="doc(.)/*" mode="check"/>
      </xsl:for-each>
      <xsl:copy-of select="($gathered, $finished)//(problem | warning | needs), $finished"/>
    </resolved>
  </xsl:template>
</xsl:stylesheet>
