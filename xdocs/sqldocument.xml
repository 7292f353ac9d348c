<?xml version="1.0" encoding="UTF-8"?>
<document xmlns:sql="http://apache.org/cocoon/SQL/2.0">
  <header>
    <title>A page from SQL</title>
    <abstract>These rows came from the <code>personnel</code> database when you asked for this page. The same result
      is there <a href="sqldocument.xml">as XML</a>.</abstract>
  </header>
  <body>
    <!-- One statement makes the table and fills it, so that no request sees it empty or fills it twice. -->
    <sql:execute-query>
      <sql:query name="setup" isupdate="true">
        create table if not exists department as
        select cast(column1 as integer) as id, cast(column2 as text) as name
        from (values (1, 'Editorial'), (2, 'Design'), (3, 'Engineering'), (4, 'Archives'))
      </sql:query>
    </sql:execute-query>
    <sql:execute-query>
      <sql:query name="department">select id,name from department</sql:query>
    </sql:execute-query>

    <section title="The query">
      <p>The query stands in the document, where its rows are to go.</p>
      <source title="xdocs/sqldocument.xml"><![CDATA[
<sql:execute-query xmlns:sql="http://apache.org/cocoon/SQL/2.0">
  <sql:query name="department">select id,name from department</sql:query>
</sql:execute-query>
]]></source>
    </section>

    <section title="The transformer">
      <p>The <code>sql</code> transformer replaces it with a <code>rowset</code>, and a stylesheet makes the table.</p>
      <source title="sitemaps/sitemap.xmap"><![CDATA[
<map:transform type="sql">
  <map:parameter name="use-connection" value="personnel"/>
</map:transform>
]]></source>
    </section>

    <section title="The data source">
      <p>This one is an SQLite file that the first request created. The <a href="docs/sql.html">SQL reference</a>
        covers PostgreSQL, parameters and nested queries.</p>
      <source title="cocoon.xconf"><![CDATA[
<jdbc name="personnel">
  <dburl>jdbc:sqlite:.imago/personnel.db</dburl>
</jdbc>
]]></source>
    </section>
  </body>
</document>
