<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:d="urn:imago:dita" exclude-result-prefixes="xs d">
  <!-- The words that both formats add to resolved content. -->

  <xsl:function name="d:plain" as="xs:string">
    <xsl:param name="element" as="element()?"/>
    <xsl:sequence select="normalize-space(string-join($element//text()[not(ancestor::fn)], ''))"/>
  </xsl:function>

  <!-- What stands for an item in the contents. -->
  <xsl:function name="d:label" as="xs:string">
    <xsl:param name="item" as="element()"/>
    <xsl:sequence select="d:plain(($item/label, $item/topic/title)[1])"/>
  </xsl:function>

  <!-- The items that the contents list under a parent. One that is kept out may have children that are not. -->
  <xsl:function name="d:listed" as="element()*">
    <xsl:param name="parent" as="element()"/>
    <xsl:sequence select="$parent/item/(if (@toc = 'no') then d:listed(.) else .)"/>
  </xsl:function>

  <xsl:function name="d:footnote-mark" as="xs:string">
    <xsl:param name="note" as="element()"/>
    <xsl:variable name="earlier" select="$note/ancestor::item[1]/topic//fn[not(@callout)][. &lt;&lt; $note]"/>
    <xsl:sequence select="string(($note/@callout, count($earlier) + 1)[1])"/>
  </xsl:function>

  <xsl:function name="d:note-label" as="xs:string">
    <xsl:param name="note" as="element()"/>
    <xsl:variable name="type" select="($note[@type = 'other']/@othertype, $note/@type[. != 'other'], 'note')[1]"/>
    <xsl:sequence select="concat(upper-case(substring($type, 1, 1)), substring($type, 2), ':')"/>
  </xsl:function>

  <xsl:function name="d:is-alert" as="xs:boolean">
    <xsl:param name="note" as="element()"/>
    <xsl:sequence select="$note/@type = ('attention', 'caution', 'danger', 'warning', 'important', 'restriction')"/>
  </xsl:function>

  <xsl:variable name="headings">
    <heading is="prereq">Before you begin</heading>
    <heading is="context">About this task</heading>
    <heading is="steps">Procedure</heading>
    <heading is="steps-unordered">Procedure</heading>
    <heading is="steps-informal">Procedure</heading>
    <heading is="result">Results</heading>
    <heading is="tasktroubleshooting">Troubleshooting</heading>
    <heading is="postreq">What to do next</heading>
    <heading is="example">Example</heading>
    <heading is="related-links">Related information</heading>
  </xsl:variable>

  <!-- The heading of a part of a topic that has no title of its own. -->
  <xsl:function name="d:heading" as="xs:string?">
    <xsl:param name="part" as="element()"/>
    <xsl:sequence select="$part[not(title)]/(@spectitle, $headings/*[@is = ($part/@is, name($part))])[1]/string()"/>
  </xsl:function>

  <xsl:variable name="code" select="'codeph', 'tt', 'synph', 'filepath', 'msgph', 'userinput', 'systemoutput',
      'apiname', 'option', 'parmname', 'kwd', 'cmdname', 'msgnum', 'markupname', 'xmlelement', 'xmlatt', 'xmlnsname',
      'xmlpi', 'textentity', 'parameterentity', 'numcharref'"/>

  <xsl:variable name="marks">
    <mark is="xmlelement" before="&lt;" after=">"/>
    <mark is="xmlatt" before="@"/>
    <mark is="xmlpi" before="&lt;?" after="?>"/>
    <mark is="textentity" before="&amp;" after=";"/>
    <mark is="parameterentity" before="%" after=";"/>
    <mark is="numcharref" before="&amp;#" after=";"/>
    <mark is="q" before="“" after="”"/>
    <mark is="tm" type="tm" after="™"/>
    <mark is="tm" type="reg" after="®"/>
    <mark is="tm" type="service" after="℠"/>
  </xsl:variable>
  <xsl:key name="mark" match="mark" use="concat(@is, @type)"/>

  <!-- The content of a phrase, with the punctuation that its kind implies. -->
  <xsl:template name="phrase">
    <xsl:variable name="mark" select="key('mark', concat(@is, @tmtype), $marks)"/>
    <xsl:value-of select="$mark/@before"/>
    <xsl:choose>
      <xsl:when test="@is = ('menucascade', 'groupchoice')">
        <xsl:for-each select="*">
          <xsl:if test="position() > 1">
            <xsl:value-of select="if (../@is = 'menucascade') then ' > ' else ' | '"/>
          </xsl:if>
          <xsl:apply-templates select="."/>
        </xsl:for-each>
      </xsl:when>
      <xsl:when test="self::state or self::boolean">
        <xsl:value-of select="@name, @value, @state" separator="="/>
      </xsl:when>
      <xsl:otherwise>
        <xsl:apply-templates/>
      </xsl:otherwise>
    </xsl:choose>
    <xsl:value-of select="$mark/@after"/>
  </xsl:template>

  <xsl:function name="d:step-number" as="xs:integer">
    <xsl:param name="step" as="element()"/>
    <xsl:sequence select="count($step/preceding-sibling::li[@is != 'stepsection']) + 1"/>
  </xsl:function>

  <!-- An image's width or height. A bare number is pixels. -->
  <xsl:function name="d:length" as="xs:string?">
    <xsl:param name="size" as="attribute()?"/>
    <xsl:sequence select="$size[matches(., '^\d*\.?\d+(pt|px|pc|in|cm|mm|em)?$')]/replace(., '(\d)$', '$1px')"/>
  </xsl:function>

  <!-- A link's address, unless following it would run a script. -->
  <xsl:function name="d:url" as="xs:string?">
    <xsl:param name="link" as="element()"/>
    <xsl:sequence select="$link/@url[not(matches(., '^(javascript|vbscript|data):', 'i'))]/string()"/>
  </xsl:function>

  <xsl:template match="warning | problem" priority="9"/>
</xsl:stylesheet>
