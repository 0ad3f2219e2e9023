<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "http://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage lines-valid="4" lines-covered="2" line-rate="0.5" branches-valid="5" branches-covered="3" branch-rate="0.6" timestamp="1798769601773" complexity="0" version="0.1">
  <sources>
    <source>/ci/shop/web</source>
  </sources>
  <packages>
    <package name="main" line-rate="0.5" branch-rate="0.6">
      <classes>
        <class name="cart.js" filename="src/cart.js" line-rate="0.5" branch-rate="0.6">
          <methods>
            <method name="refund" hits="1" signature="()V">
              <lines>
                <line number="1" hits="1"/>
              </lines>
            </method>
            <method name="unused" hits="0" signature="()V">
              <lines>
                <line number="13" hits="0"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="5" hits="1" branch="true" condition-coverage="50% (1/2)"/>
            <line number="6" hits="0" branch="false"/>
            <line number="8" hits="1" branch="true" condition-coverage="50% (1/2)"/>
            <line number="14" hits="0" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>
