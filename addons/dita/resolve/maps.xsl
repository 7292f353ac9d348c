<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:d="urn:imago:dita" exclude-result-prefixes="xs d">
  <!-- Turns a map and its submaps into one tree of <item>s, each with its topics. -->

  <xsl:template match="*" mode="map"/>

  <xsl:template match="*[d:base(.) = 'map']" mode="map">
    <xsl:apply-templates select="*" mode="map"/>
  </xsl:template>

  <xsl:template match="*[d:name(.) = 'ditavalref']" mode="map" priority="2">
    <xsl:sequence select="d:warning(., 'filtering is not covered, so all content is published.')"/>
  </xsl:template>

  <!-- `path` holds the references that led to this map. Their attributes cascade into it. -->
  <xsl:template match="*[d:base(.) = 'topicref']" mode="map" priority="1">
    <xsl:param name="path" as="element()*" tunnel="yes"/>
    <xsl:param name="role" as="xs:string" select="d:name(.)"/>
    <xsl:variable name="href" select="d:href(.)"/>
    <xsl:variable name="format" select="$href/..[d:is-local(.)]/d:format(.)"/>
    <xsl:variable name="lineage" select="for $step in ($path, .) return $step/ancestor-or-self::*"/>
    <xsl:variable name="processing" select="
        for $step in $lineage return ($step/@processing-role, 'resource-only'[d:name($step) = 'keydef'])[1]"/>
    <xsl:choose>
      <xsl:when test="$format = 'ditamap'">
        <xsl:call-template name="submap">
          <xsl:with-param name="target" select="d:follow(., $href, '')"/>
          <xsl:with-param name="role" select="$role"/>
        </xsl:call-template>
        <xsl:apply-templates select="*" mode="map"/>
      </xsl:when>
      <xsl:when test="$processing[last()] = 'resource-only' or d:name(.) = 'topicgroup'
          or not($href or @keyref or d:navigation-title(.))">
        <xsl:apply-templates select="*" mode="map"/>
      </xsl:when>
      <xsl:otherwise>
        <item role="{$role}" toc="{('yes', for $step in $lineage return $step/@toc)[last()]}">
          <xsl:call-template name="item">
            <xsl:with-param name="target" select="if ($format = 'dita') then d:follow(., $href, '') else ()"/>
          </xsl:call-template>
          <xsl:apply-templates select="*" mode="map"/>
        </item>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <xsl:template name="submap">
    <xsl:param name="target" as="element()"/>
    <xsl:param name="role" as="xs:string"/>
    <xsl:param name="path" as="element()*" tunnel="yes"/>
    <xsl:choose>
      <xsl:when test="not(d:is-found($target))">
        <xsl:sequence select="$target"/>
      </xsl:when>
      <xsl:when test="$target intersect ($path, .)/ancestor-or-self::*">
        <xsl:variable name="loop" select="for $step in ($path, ., $target) return d:file-name(base-uri($step))"/>
        <xsl:sequence select="d:problem(., ('maps form a loop: ', string-join($loop, ' → '), '.'))"/>
      </xsl:when>
      <xsl:when test="not(d:base($target) = ('map', 'topicref'))">
        <xsl:sequence select="d:problem(., ('&quot;', d:href(.), '&quot; is a &lt;', name($target), '>, not a map.'))"/>
      </xsl:when>
      <xsl:otherwise>
        <reads uri="{document-uri(root($target))}"/>
        <xsl:apply-templates select="if (d:base($target) = 'map') then $target/* else $target" mode="map">
          <xsl:with-param name="path" select="$path, ." tunnel="yes"/>
          <xsl:with-param name="role" select="$role"/>
        </xsl:apply-templates>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- An item is a topic, or else a heading that may link to something that is not DITA. -->
  <xsl:template name="item">
    <xsl:param name="target" as="element()?"/>
    <xsl:choose>
      <xsl:when test="not($target)">
        <label>
          <xref>
            <xsl:call-template name="link">
              <xsl:with-param name="words" select="d:navigation-title(.)"/>
            </xsl:call-template>
          </xref>
        </label>
      </xsl:when>
      <xsl:when test="not(d:is-found($target))">
        <xsl:sequence select="$target"/>
      </xsl:when>
      <xsl:when test="d:base($target) != 'topic'">
        <xsl:sequence select="d:problem(., ('&quot;', d:href(.), '&quot; is a &lt;', name($target), '>, not a topic.'))"/>
      </xsl:when>
      <xsl:otherwise>
        <xsl:variable name="href" select="d:href(.)"/>
        <xsl:variable name="name" select="replace(d:file-name((@copy-to, $href)[1]), '\.[^.]*$', '')"/>
        <xsl:attribute name="name" select="$name[.], $target[parent::*][contains($href, '#')]/@id" separator="-"/>
        <xsl:for-each select="(d:navigation-title(.)[current()/@locktitle = 'yes'][1]/..,
            $target/titlealts/navtitle)[1]">
          <label>
            <xsl:apply-templates select="if (d:base(.) = 'navtitle') then node() else @navtitle" mode="content"/>
          </label>
        </xsl:for-each>
        <reads uri="{document-uri(root($target))}"/>
        <xsl:apply-templates select="if (contains($href, '#')) then $target else $target/../*" mode="content"/>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <xsl:function name="d:navigation-title" as="node()*">
    <xsl:param name="reference" as="element()"/>
    <xsl:variable name="metadata" select="d:children($reference, 'topicmeta')"/>
    <xsl:variable name="title" select="(d:children($metadata, 'navtitle'), $metadata/linktext[not($reference/@navtitle)])"/>
    <xsl:sequence select="if ($title) then $title[1]/node() else $reference/@navtitle"/>
  </xsl:function>

  <xsl:function name="d:file-name" as="xs:string">
    <xsl:param name="address" as="xs:string"/>
    <xsl:sequence select="replace(replace($address, '#.*', ''), '^.*[/\\]', '')"/>
  </xsl:function>

  <!-- In a row, each topic links to those in the other cells (DITA 1.3, "Relationship tables"). -->
  <xsl:template match="*[d:base(.) = 'reltable']" mode="map" priority="1">
    <xsl:variable name="columns" select="d:children(d:children(., 'relheader'), 'relcolspec')"/>
    <xsl:for-each select="d:children(., 'relrow')">
      <relation>
        <xsl:for-each select="d:children(., 'relcell')">
          <xsl:variable name="column" select="subsequence($columns, position(), 1)"/>
          <cell>
            <xsl:for-each select=".//*[d:base(.) = 'topicref'][@href or @keyref]">
              <link linking="{('normal', $column/@linking, ancestor-or-self::*/@linking)[last()]}">
                <xsl:call-template name="link">
                  <xsl:with-param name="words" select="d:navigation-title(.)"/>
                </xsl:call-template>
              </link>
            </xsl:for-each>
          </cell>
        </xsl:for-each>
      </relation>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
