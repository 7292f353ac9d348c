<page xmlns:sql="http://apache.org/cocoon/SQL/2.0">
  <sql:execute-query><sql:query>select '[row=' || version || ']' as mark from soak</sql:query></sql:execute-query>
</page>
