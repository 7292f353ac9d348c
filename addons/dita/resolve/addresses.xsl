<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:d="urn:imago:dita" exclude-result-prefixes="xs d">
  <!-- Finds what href, keyref, conref and conkeyref point at (DITA 1.3, "DITA addressing"). -->

  <xsl:key name="id" match="*[@id]" use="@id"/>
  <xsl:key name="keys" match="*[@keys]" use="tokenize(normalize-space(@keys), ' ')"/>

  <!-- Breadth first, which is the order in which key definitions take precedence. -->
  <xsl:variable name="maps" as="document-node()*" select="d:maps-from($root[d:base(*) = 'map'], ())"/>

  <xsl:function name="d:maps-from" as="document-node()*">
    <xsl:param name="level" as="document-node()*"/>
    <xsl:param name="above" as="document-node()*"/>
    <xsl:if test="$level">
      <xsl:variable name="files" select="
          for $map in $level return $map//*[@href][d:is-local(.) and d:format(.) = 'ditamap']/d:file(@href)"/>
      <xsl:variable name="next" select="for $file in distinct-values($files)[doc-available(.)] return doc($file)"/>
      <xsl:sequence select="$level, d:maps-from($next[not(. intersect ($above, $level))], ($above, $level))"/>
    </xsl:if>
  </xsl:function>

  <!-- The definition of the key in "key" or "key/element". -->
  <xsl:function name="d:definition" as="element()?">
    <xsl:param name="reference" as="attribute()?"/>
    <xsl:variable name="key" select="tokenize(normalize-space($reference), '/')[1]"/>
    <xsl:sequence select="if ($key) then (for $map in $maps return key('keys', $key, $map))[1] else ()"/>
  </xsl:function>

  <!-- The definitions that a reference leads through, since one key may stand for another. -->
  <xsl:function name="d:definitions" as="element()*">
    <xsl:param name="reference" as="attribute()?"/>
    <xsl:param name="passed" as="element()*"/>
    <xsl:variable name="next" select="d:definition($reference) except $passed"/>
    <xsl:sequence select="if ($next) then d:definitions($next/@keyref, ($passed, $next)) else $passed"/>
  </xsl:function>

  <!-- The href that counts for an element: its key's, or else its own. -->
  <xsl:function name="d:href" as="attribute()?">
    <xsl:param name="element" as="element()"/>
    <xsl:sequence select="($element, d:definitions($element/@keyref, ()))[normalize-space(@href)][last()]/@href"/>
  </xsl:function>

  <xsl:function name="d:undefined-key" as="xs:string">
    <xsl:param name="reference" as="attribute()"/>
    <xsl:sequence select="concat('the key &quot;', tokenize($reference, '/')[1], '&quot; is not defined. ',
        if ($maps) then 'Add a keydef for it to the map.' else 'Publish this topic through a map that defines it.')"/>
  </xsl:function>

  <!-- An undefined key is harmless where the element has an address or words of its own. -->
  <xsl:function name="d:check-key" as="element()?">
    <xsl:param name="element" as="element()"/>
    <xsl:for-each select="$element[@keyref][not(d:definition(@keyref))]">
      <xsl:sequence select="if (@href or d:base(.) != 'image' and normalize-space())
          then d:warning(., d:undefined-key(@keyref)) else d:problem(., d:undefined-key(@keyref))"/>
    </xsl:for-each>
  </xsl:function>

  <xsl:function name="d:is-local" as="xs:boolean">
    <xsl:param name="element" as="element()"/>
    <xsl:sequence select="not($element/ancestor-or-self::*[@scope][1]/@scope = ('external', 'peer')
        or matches($element/@href, '^\s*([a-z][a-z0-9+.-]+:|//)', 'i'))"/>
  </xsl:function>

  <xsl:function name="d:format" as="xs:string">
    <xsl:param name="element" as="element()"/>
    <xsl:variable name="file" select="lower-case(replace(normalize-space($element/@href), '#.*', ''))"/>
    <xsl:sequence select="
        if ($element/@format) then lower-case($element/@format)
        else if (d:name($element) = 'mapref' or ends-with($file, '.ditamap')) then 'ditamap'
        else if (matches($file, '^$|\.(dita|xml)$')) then 'dita'
        else 'other'"/>
  </xsl:function>

  <xsl:function name="d:file" as="xs:string">
    <xsl:param name="address" as="attribute()"/>
    <xsl:variable name="path" select="translate(replace(normalize-space($address), '#.*', ''), '\', '/')"/>
    <xsl:variable name="escaped" select="iri-to-uri(replace($path, '%([^0-9A-Fa-f]|$)', '%25$1'))"/>
    <xsl:sequence select="string(if ($path) then resolve-uri($escaped, base-uri($address/..))
        else document-uri(root($address)))"/>
  </xsl:function>

  <xsl:function name="d:topic-of" as="element()?">
    <xsl:param name="element" as="element()"/>
    <xsl:sequence select="$element/ancestor-or-self::*[d:base(.) = 'topic'][1]"/>
  </xsl:function>

  <xsl:function name="d:topic-named" as="element()?">
    <xsl:param name="document" as="document-node()"/>
    <xsl:param name="id" as="xs:string"/>
    <xsl:sequence select="key('id', $id, $document)[d:base(.) = 'topic'][1]"/>
  </xsl:function>

  <!--
    The element at an address, or else a report (an element without a parent) that says why there is none. `referrer` is
    where the fault is shown, and `inner` the element id that follows a key.
  -->
  <xsl:function name="d:follow" as="element()">
    <xsl:param name="referrer" as="element()"/>
    <xsl:param name="address" as="attribute()"/>
    <xsl:param name="inner" as="xs:string"/>
    <xsl:variable name="file" select="d:file($address)"/>
    <xsl:choose>
      <xsl:when test="doc-available($file)">
        <xsl:variable name="document" select="doc($file)"/>
        <xsl:variable name="ids" select="tokenize(substring-after(normalize-space($address), '#'), '/')"/>
        <xsl:variable name="outer" select="
            if (empty($ids)) then ($document/dita/*, $document/*)[1]
            else if (d:base($document/*) = 'map') then key('id', $ids[1], $document)[1]
            else if ($ids[1] = '.') then d:topic-of($address/..)
            else d:topic-named($document, $ids[1])"/>
        <xsl:variable name="id" select="($inner[.], $ids[2])[1]"/>
        <xsl:variable name="named" select="if ($id) then $outer/key('id', $id, .) else $outer"/>
        <xsl:variable name="target" select="($named[d:topic-of(.) is $outer], $named)[1]"/>
        <xsl:variable name="lacking" select="
            if ($outer) then concat('&quot;', $outer/@id, '&quot; has no element with the id &quot;', $id)
            else concat('the file has no topic with the id &quot;', $ids[1])"/>
        <xsl:sequence select="if ($target) then $target
            else d:problem($referrer, ('the target of &quot;', $address, '&quot; is missing: ', $lacking, '&quot;.'))"/>
      </xsl:when>
      <xsl:otherwise>
        <xsl:sequence select="d:needs($address/.., $file, 'unread')"/>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:function>

  <xsl:function name="d:is-found" as="xs:boolean">
    <xsl:param name="result" as="element()?"/>
    <xsl:sequence select="exists($result/..)"/>
  </xsl:function>
</xsl:stylesheet>
