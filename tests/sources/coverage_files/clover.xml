<?xml version="1.0" encoding="UTF-8"?>
<coverage generated="1798769601779" clover="3.2.0">
  <project timestamp="1798769601780" name="All files">
    <metrics statements="4" coveredstatements="2" conditionals="5" coveredconditionals="3" methods="2" coveredmethods="1" elements="11" coveredelements="6" complexity="0" loc="4" ncloc="4" packages="1" files="1" classes="1"/>
    <file name="cart.js" path="/ci/shop/web/src/cart.js">
      <metrics statements="4" coveredstatements="2" conditionals="5" coveredconditionals="3" methods="2" coveredmethods="1"/>
      <line num="5" count="1" type="cond" truecount="1" falsecount="1"/>
      <line num="6" count="0" type="stmt"/>
      <line num="8" count="1" type="cond" truecount="1" falsecount="1"/>
      <line num="14" count="0" type="stmt"/>
    </file>
  </project>
</coverage>
