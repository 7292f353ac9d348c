<?xml version="1.0" encoding="UTF-8"?>
<!-- Makes XSL-FO of what article.xsl gives. -->
<xsl:stylesheet version="2.0"
    xmlns="http://www.w3.org/1999/XSL/Format"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:param name="toc"/>
  <xsl:param name="paper"/>
  <xsl:key name="target" match="*" use="@id"/>

  <xsl:attribute-set name="spaced">
    <xsl:attribute name="space-before">6pt</xsl:attribute>
    <xsl:attribute name="space-after">6pt</xsl:attribute>
  </xsl:attribute-set>

  <xsl:attribute-set name="shaded" use-attribute-sets="spaced">
    <xsl:attribute name="background-color">#f2f2f2</xsl:attribute>
    <xsl:attribute name="padding">6pt</xsl:attribute>
    <xsl:attribute name="margin-left">0pt</xsl:attribute>
    <xsl:attribute name="margin-right">0pt</xsl:attribute>
  </xsl:attribute-set>

  <xsl:template match="/article">
    <root font-family="sans-serif" font-size="10pt" line-height="1.4">
      <xsl:copy-of select="@xml:lang"/>
      <layout-master-set>
        <simple-page-master master-name="page" margin="20mm 24mm 14mm 24mm"
            page-width="{if ($paper = 'letter') then '8.5in' else '210mm'}"
            page-height="{if ($paper = 'letter') then '11in' else '297mm'}">
          <region-body margin-bottom="12mm"/>
          <region-after extent="6mm"/>
        </simple-page-master>
      </layout-master-set>
      <xsl:if test="section">
        <bookmark-tree><xsl:apply-templates select="section" mode="bookmark"/></bookmark-tree>
      </xsl:if>
      <page-sequence master-reference="page">
        <static-content flow-name="xsl-region-after">
          <block font-size="8pt" color="#555555" text-align-last="justify">
            <xsl:value-of select="h1"/><leader/><page-number/>
          </block>
        </static-content>
        <flow flow-name="xsl-region-body">
          <block><xsl:apply-templates/></block>
        </flow>
      </page-sequence>
    </root>
  </xsl:template>

  <!-- FOP refuses an ID that stands twice. -->
  <xsl:template match="@id">
    <xsl:if test="key('target', .)[1] is .."><xsl:copy/></xsl:if>
  </xsl:template>

  <!-- Sections -->

  <xsl:template match="section" mode="bookmark">
    <bookmark internal-destination="{@id}">
      <bookmark-title><xsl:value-of select="normalize-space(*[1])"/></bookmark-title>
      <xsl:apply-templates select="section" mode="bookmark"/>
    </bookmark>
  </xsl:template>

  <xsl:template match="article/section[1][$toc = 'yes']">
    <block space-before="12pt">
      <xsl:for-each select="..//section">
        <block text-align-last="justify" start-indent="{12 * count(ancestor::section)}pt">
          <basic-link internal-destination="{@id}">
            <xsl:value-of select="*[1]"/>
            <leader leader-pattern="dots"/>
            <page-number-citation ref-id="{@id}"/>
          </basic-link>
        </block>
      </xsl:for-each>
    </block>
    <xsl:next-match/>
  </xsl:template>

  <xsl:template match="h1 | h2 | h3 | h4 | h5 | h6">
    <xsl:variable name="size" select="(22, 15, 12, 10, 10, 10)[number(substring(name(current()), 2))]"/>
    <block font-size="{$size}pt" font-weight="bold" space-before="{$size}pt" space-after="4pt"
        keep-with-next.within-page="always">
      <xsl:apply-templates/>
    </block>
  </xsl:template>

  <!-- Blocks -->

  <xsl:template match="section | p | div | figure | dl">
    <block xsl:use-attribute-sets="spaced"><xsl:apply-templates select="@id, node()"/></block>
  </xsl:template>

  <xsl:template match="div[@class = ('subtitle', 'abstract')]">
    <block xsl:use-attribute-sets="spaced" font-size="12pt"><xsl:apply-templates/></block>
  </xsl:template>

  <xsl:template match="div[@class = ('byline', 'legal')]">
    <block color="#555555"><xsl:apply-templates/></block>
  </xsl:template>

  <xsl:template match="figcaption | caption">
    <block font-size="9pt" color="#555555" space-before="6pt" keep-with-next.within-page="always">
      <xsl:apply-templates/>
    </block>
  </xsl:template>

  <xsl:template match="aside">
    <block xsl:use-attribute-sets="shaded" border-left="2pt solid #999999">
      <xsl:apply-templates select="@id, node()"/>
    </block>
  </xsl:template>

  <xsl:template match="pre">
    <block xsl:use-attribute-sets="shaded" font-family="monospace" font-size="8pt" linefeed-treatment="preserve"
        white-space-collapse="false" white-space-treatment="preserve">
      <xsl:value-of select="replace(., '\t', '    ')"/>
    </block>
  </xsl:template>

  <!-- Lists -->

  <xsl:template match="ul[li] | ol[li]">
    <list-block xsl:use-attribute-sets="spaced" provisional-distance-between-starts="18pt">
      <xsl:apply-templates select="@id, li"/>
    </list-block>
  </xsl:template>

  <xsl:template match="li">
    <list-item space-before="2pt">
      <list-item-label end-indent="label-end()">
        <block>
          <xsl:choose>
            <xsl:when test="@class = 'nest'"/>
            <xsl:when test="parent::ol"><xsl:number count="li[not(@class)]" format="1."/></xsl:when>
            <xsl:otherwise>•</xsl:otherwise>
          </xsl:choose>
        </block>
      </list-item-label>
      <list-item-body start-indent="body-start()">
        <block><xsl:apply-templates select="@id, node()"/></block>
      </list-item-body>
    </list-item>
  </xsl:template>

  <xsl:template match="dt">
    <block font-weight="bold" space-before="4pt" keep-with-next.within-page="always">
      <xsl:apply-templates select="@id, node()"/>
    </block>
  </xsl:template>

  <xsl:template match="dd">
    <block margin-left="18pt"><xsl:apply-templates select="@id, node()"/></block>
  </xsl:template>

  <!-- Tables -->

  <xsl:template match="table[(tr | */tr)/*]">
    <xsl:variable name="rows" select="(tr | tbody/tr)[*]"/>
    <xsl:apply-templates select="caption"/>
    <table xsl:use-attribute-sets="spaced" table-layout="fixed" width="100%" font-size="9pt">
      <xsl:apply-templates select="@id"/>
      <xsl:if test="$rows and thead/tr/*">
        <table-header><xsl:apply-templates select="thead/tr[*]"/></table-header>
      </xsl:if>
      <table-body><xsl:apply-templates select="if ($rows) then $rows else thead/tr[*]"/></table-body>
    </table>
  </xsl:template>

  <xsl:template match="tr[*]">
    <table-row keep-together.within-page="1"><xsl:apply-templates select="th | td"/></table-row>
  </xsl:template>

  <xsl:template match="th | td">
    <table-cell border="0.5pt solid #999999" padding="3pt 5pt" start-indent="0pt"
        number-columns-spanned="{(@colspan, 1)[1]}" number-rows-spanned="{(@rowspan, 1)[1]}"
        font-weight="{if (self::th) then 'bold' else 'normal'}">
      <block><xsl:apply-templates select="@id, node()"/></block>
    </table-cell>
  </xsl:template>

  <!-- FOP breaks no word, so a long name would run out of its cell. -->
  <xsl:template match="td//text()">
    <xsl:value-of select="replace(., '(\w{8}[._/])(\w)', '$1&#x200B;$2')"/>
  </xsl:template>

  <!-- Phrases -->

  <xsl:template match="strong | b">
    <inline font-weight="bold"><xsl:apply-templates select="@id, node()"/></inline>
  </xsl:template>

  <xsl:template match="em | i">
    <inline font-style="italic"><xsl:apply-templates select="@id, node()"/></inline>
  </xsl:template>

  <xsl:template match="code">
    <inline font-family="monospace"><xsl:apply-templates select="@id, node()"/></inline>
  </xsl:template>

  <xsl:template match="sub | sup">
    <inline font-size="75%" baseline-shift="{if (self::sub) then 'sub' else 'super'}"><xsl:apply-templates/></inline>
  </xsl:template>

  <xsl:template match="br">
    <block/>
  </xsl:template>

  <!-- A link to another page of a site leads nowhere from a PDF, and stays text. -->
  <xsl:template match="a | span">
    <inline><xsl:apply-templates select="@id, node()"/></inline>
  </xsl:template>

  <xsl:template match="a[matches(@href, '^(https?|ftp|mailto):')]">
    <basic-link color="#1a4f9c" external-destination="url('{replace(@href, '''', '%27')}')">
      <xsl:apply-templates select="@id, node()"/>
    </basic-link>
  </xsl:template>

  <xsl:template match="a[starts-with(@href, '#')][key('target', substring(@href, 2))]">
    <basic-link color="#1a4f9c" internal-destination="{substring(@href, 2)}">
      <xsl:apply-templates select="@id, node()"/>
    </basic-link>
  </xsl:template>

  <xsl:template match="img">
    <external-graphic src="{@src}" max-width="100%" max-height="220mm" content-height="scale-down-to-fit"
        content-width="{if (matches(@width, '^\d+$')) then concat(min((@width * 0.75, 455)), 'pt')
          else 'scale-down-to-fit'}"/>
  </xsl:template>
</xsl:stylesheet>
