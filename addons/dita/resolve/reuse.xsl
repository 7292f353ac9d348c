<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:d="urn:imago:dita" exclude-result-prefixes="xs d">
  <!-- conref, conkeyref and conrefend, in topics and in maps (DITA 1.3, "Content reference"). -->

  <xsl:template match="*[@conaction]" mode="content map" priority="11">
    <xsl:sequence select="d:warning(., 'conaction is not covered, so this element is left out.')"/>
  </xsl:template>

  <!--
    `trail` holds the references being followed. `referrers` holds those that this very element stands in for, whose
    attributes win over its own.
  -->
  <xsl:template match="*[@conref or @conkeyref]" mode="content map" priority="10">
    <xsl:param name="trail" as="element()*" tunnel="yes"/>
    <xsl:param name="referrers" as="element()*"/>
    <xsl:variable name="keyed" select="d:definitions(@conkeyref, ())[@href][last()]/@href"/>
    <xsl:variable name="written" select="string((@conkeyref[$keyed], @conref)[1])"/>
    <xsl:variable name="first" select="
        if ($keyed) then d:follow(., $keyed, substring-after(@conkeyref, '/'))
        else if (@conref) then d:follow(., @conref, '')
        else if (d:definition(@conkeyref)) then d:problem(., ('the key in &quot;', @conkeyref, '&quot; names no file.'))
        else d:problem(., d:undefined-key(@conkeyref))"/>
    <xsl:variable name="end" select="tokenize(@conrefend, '[#/]')[last()]"/>
    <xsl:variable name="last" select="if ($end) then $first/(., following-sibling::*)[@id = $end][1] else $first"/>
    <xsl:choose>
      <xsl:when test="not(d:is-found($first))">
        <xsl:sequence select="$first"/>
      </xsl:when>
      <xsl:when test=". intersect $trail">
        <xsl:variable name="start" select="index-of(for $step in $trail return $step is current(), true())[1]"/>
        <xsl:variable name="loop" select="for $step in (subsequence($trail, $start), .)
            return string(($step/@conkeyref, $step/@conref)[1])"/>
        <xsl:sequence select="d:problem(., ('content references form a loop: ', string-join($loop, ' → '), '.'))"/>
      </xsl:when>
      <xsl:when test="d:base($first) != d:base(.)">
        <xsl:sequence select="d:problem(., ('&lt;', name(), '> cannot reuse &quot;', $written, '&quot;, which is a &lt;',
            name($first), '>.'))"/>
      </xsl:when>
      <xsl:when test="not($last)">
        <xsl:sequence select="d:problem(., ('conrefend names &quot;', $end, '&quot;, which is not a later sibling of &quot;',
            $written, '&quot;.'))"/>
      </xsl:when>
      <xsl:otherwise>
        <reads uri="{document-uri(root($first))}"/>
        <xsl:apply-templates select="$first" mode="#current">
          <xsl:with-param name="trail" select="$trail, ." tunnel="yes"/>
          <xsl:with-param name="referrers" select="$referrers, ."/>
        </xsl:apply-templates>
        <xsl:apply-templates select="$first/following-sibling::node()[not(. >> $last)]" mode="#current">
          <xsl:with-param name="trail" select="$trail, ." tunnel="yes"/>
        </xsl:apply-templates>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>
</xsl:stylesheet>
